import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import assert from "node:assert/strict";
import { selfCommand } from "../../lib/platform/self.ts";
import { Sandbox } from "../support/sandbox.ts";

async function connect(box, agent) {
  const [command, ...args] = [...selfCommand(), "mcp"];
  const env = { ...box.env, TEAMWORK_PROJECT: box.project, TEAMWORK_AGENT: agent, TEAMWORK_TASK: "developer:T-0001" };
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, env }));
  const call = async (name, input = {}) => {
    const { content, isError = false } = await client.callTool({ name, arguments: input });
    return { text: content[0].text, isError };
  };
  return { client, call, [Symbol.asyncDispose]: () => client.close() };
}

Deno.test("an author and a reviewer work through MCP, each only as itself", async () => {
  using box = Sandbox.repository();
  await box.ok("init --no-docs --agents developer,reviewer");
  await box.ok("task add developer Research --checkout none");
  await box.ok("task next developer");
  await using author = await connect(box, "developer");

  const { tools } = await author.client.listTools();
  assert.deepEqual(tools.slice(0, 3).map(({ name }) => name), ["send_message", "report_result", "get_team_status"]);
  assert.ok(JSON.stringify(tools).length < 6000);
  assert.match((await author.call("get_team_status")).text, /developer:T-0001 +doing/);
  await author.call("report_result", { text: "It is in RFC 3986" });
  assert.equal((await box.task("Research")).result, "It is in RFC 3986");
  await author.call("send_message", { to: "user", text: "Which version?", question: true });
  assert.equal((await box.json("status")).needs[0].message, "Which version?");
  await author.call("remember", { text: "URLs follow RFC 3986" });
  assert.match((await author.call("recall", { query: "urls" })).text, /RFC 3986/);
  assert.equal((await author.call("show_task", { handle: "T-0009" })).isError, true);

  await box.ok("selfcheck developer T-0001 --note read --test none");
  assert.equal((await author.call("submit_verdict", { result: "pass", evidence: "mine" })).isError, true);
  await box.ok("review developer T-0001 --claim --by reviewer");
  await using reviewer = await connect(box, "reviewer");
  const verdict = await reviewer.call("submit_verdict", { result: "pass", evidence: "read it" });
  assert.equal(verdict.isError, false, verdict.text);
  assert.equal((await box.task("Research")).verdict.by, "reviewer");
});
