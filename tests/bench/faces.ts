// The same acts through the library, MCP and the dashboard's server, in a process that is already running.
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import assert from "node:assert/strict";
import { Teamwork } from "../../mod.ts";
import { openDashboard } from "../web/support.ts";
import { count, median, ms, teamOf } from "./support.ts";

async function typical(act) {
  const times = [];
  for (let round = 0; round < 21; round++) {
    const started = performance.now();
    await act(round);
    times.push(performance.now() - started);
  }
  return ms(median(times));
}

async function measure([command, ...args], tasks) {
  using box = await teamOf(tasks);
  const library = new Teamwork({ project: box.project, env: box.env });
  const client = new Client({ name: "bench", version: "1" });
  const started = performance.now();
  await client.connect(new StdioClientTransport({ command, args: [...args, "mcp"], env: box.env, cwd: box.project }));
  const connected = ms(performance.now() - started);
  const tool = async (name, input) => assert.ok(!(await client.callTool({ name, arguments: input })).isError);
  await using site = await openDashboard(box);
  const times = {
    "Library, `task add`": await typical((n) => library.call("task add", { agent: "developer", title: `one ${n}` })),
    "Library, `status`": await typical(() => library.call("status", {})),
    "MCP, start and connect": connected,
    "MCP, `get_team_status`": await typical(() => tool("get_team_status", {})),
    "MCP, `send_message`": await typical((n) => tool("send_message", { to: "user", text: `note ${n}` })),
    "Dashboard, add a task": await typical(async (n) =>
      assert.ok(!(await site.act("task add", { agent: "developer", title: `two ${n}` })).error)
    ),
    "Library, `task next`": await typical(() => library.call("task next", { agent: "developer" })),
  };
  await client.close();
  return times;
}

export async function bench(teamwork) {
  const [small, large] = [await measure(teamwork, 100), await measure(teamwork, 100_000)];
  return Object.keys(small).map((name) => ({
    measure: name,
    value: `${small[name]} at 100 tasks, ${large[name]} at ${count(100_000)}`,
  }));
}
