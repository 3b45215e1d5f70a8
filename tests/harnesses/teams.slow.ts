/** Real agent CLIs as teammates, driven through the command line. Only the model is scripted. */
import assert from "node:assert/strict";
import { RUNS } from "../../lib/engine/run.ts";
import { isAlive } from "../../lib/platform/process.ts";
import { readLiveRun } from "../../lib/supervisor/live-run.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";
import { startRig, steps } from "./support.ts";

const PATIENCE_MS = 120_000;

for (const harness of ["claude", "pi"]) {
  Deno.test(`${harness} as a teammate is steered, stopped, resumed in its session, and reports through MCP`, async () => {
    await using rig = await startRig(harness);
    using box = Sandbox.repository();
    box.env = { ...box.env, ...rig.env };
    await box.ok("teams create t --enable-worktrees");
    await box.ok(`teams add t ${harness} "Write ORIGINAL_TASK down" --name mate --mode edit`);
    const team = await box.team();
    const runs = () => team.read((state) => state.list(RUNS));
    const statuses = async () => (await box.json("inbox mate")).messages.map(({ status }) => status);
    try {
      rig.script(steps({ shell: "sleep 1" }));
      await box.ok("teams start t");
      await eventually(() => rig.requests.length > 0, PATIENCE_MS);
      assert.equal((await box.json("teams message t mate STEERING_WORD")).route, "steer");
      await eventually(() => rig.requests.at(-1).text.includes("STEERING_WORD"), PATIENCE_MS);
      await eventually(async () => (await statuses())[0] === "delivered");

      const { process } = readLiveRun(team, (await runs())[0].id);
      await box.ok("teams stop t mate");
      assert.deepEqual([isAlive(process), (await runs()).map(({ status }) => status)], [false, ["stopped"]]);

      const replies = [
        { write: `${(await runs())[0].cwd}/made.txt`, text: "made\n" },
        { mcp: "teamwork", tool: "send_message", args: { to: "user", text: "SENT_BY_TOOL" } },
        { mcp: "teamwork", tool: "report_result", args: { text: "REPORTED_BY_TOOL" } },
      ];
      rig.script(() => replies.shift() ?? { say: "Finished." });
      assert.match(await box.ok("teams resume t mate RESUMING_WORD --wait 120"), /answered\n {2}Finished\./);
      await eventually(async () => (await box.json("teams status t")).completed === 1, PATIENCE_MS);
      const [first, second, ...others] = await runs();
      assert.ok(first.session);
      assert.deepEqual([second.session, others, await statuses()], [first.session, [], [
        "answered",
        "answered",
        "stored",
      ]]);
      assert.match(rig.requests.at(-1).text, /ORIGINAL_TASK[^]*STEERING_WORD[^]*RESUMING_WORD/);
      assert.equal(box.git("show", "agents/mate:made.txt"), "made");
      assert.equal((await box.task("mate")).result, "REPORTED_BY_TOOL");
      assert.match(await box.ok("inbox"), /mate -> user[^]*SENT_BY_TOOL/);
    } finally {
      await box.ok("shutdown");
    }
  });
}
