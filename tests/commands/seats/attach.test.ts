import assert from "node:assert/strict";
import { selfCommand } from "../../../lib/platform/self.ts";
import { supervisorProcess } from "../../../lib/supervisor/supervisor-file.ts";
import { addOutputFolder, isRunning } from "../../support/crew.ts";
import { eventually } from "../../support/sandbox.ts";
import { roleFile, seatBox } from "../../support/seats.ts";

const USAGE = '{"input":1,"output":1,"cacheRead":0,"cacheWrite":0,"cost":{"total":0}}';
/** Stands in for pi: one answer over RPC, and an interface that never ends. `test:harnesses` has the real one. */
const PI = `#!/bin/sh
case "$*" in
  *--version*) echo 1.0.0;;
  *rpc*) read line; echo '{"type":"response","command":"get_state","success":true,"data":{"sessionId":"s"}}'; read line
    echo '{"type":"message_end","message":{"role":"assistant","content":"hi","stopReason":"stop","usage":${USAGE}}}'
    echo '{"type":"agent_settled"}'; cat > /dev/null;;
  *) echo $$ > "$OUT/tmp"; mv "$OUT/tmp" "$OUT/interface"; exec sleep 60;;
esac
`;

/** A team in which another process is attached to the seat `a`. */
async function attached() {
  const box = seatBox({
    "a.md": "---\nprovider: pi\ndangerously_skip_permissions: false\n---\nHelp.\n",
    "b.md": roleFile("sleep 60"),
  });
  addOutputFolder(box);
  box.write({ pi: PI }, box.bin);
  await box.ok("quick-start");
  await box.ask("a");
  const team = await box.team();
  await eventually(() => !supervisorProcess(team));
  const url = (path) => JSON.stringify(import.meta.resolve(`../../../lib/${path}`));
  const script = `import { attach } from ${url("supervisor/attach.ts")};
    import { openTeam } from ${url("store/open.ts")};
    await attach(await openTeam({ cwd: Deno.cwd(), env: Deno.env.toObject(), now: () => new Date() }), "a");`;
  const args = ["eval", `--config=${import.meta.dirname}/../../../deno.json`, script];
  const terms = { cwd: box.project, env: box.env, clearEnv: true, stdin: "null" };
  const child = new Deno.Command(Deno.execPath(), { args, ...terms }).spawn();
  await eventually(() => box.hasOutput("interface"));
  return Object.assign(box, {
    spawn: (...words) => {
      const [program, ...args] = [...selfCommand(), ...words];
      return new Deno.Command(program, { args, ...terms }).output();
    },
    kill: () => (child.kill("SIGKILL"), child.status),
  });
}

Deno.test("a running supervisor frees the seat of a killed attach, and ends its interface", async () => {
  await using box = await attached();
  await box.ok("send b Go");
  await eventually(async () => (await box.runs()).length === 3);
  assert.equal((await box.runs())[1].status, "running");
  await box.kill();
  await eventually(async () => (await box.runs())[1].status === "stopped", 10_000);
  assert.equal(isRunning(box.output("interface")), false);
  assert.equal((await box.runs())[2].status, "running");
});

Deno.test("the supervisor stays for an attached seat only while a message waits for it", async () => {
  await using box = await attached();
  assert.equal((await box.spawn("start", "--watch")).code, 0);
  assert.ok(isRunning(box.output("interface")));
  assert.equal((await box.json("send a Later --wait 3")).message.status, "stored");
  await box.kill();
  await eventually(async () => (await box.json("inbox a")).messages.at(-1).status === "answered", 10_000);
});
