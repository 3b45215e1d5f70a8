import assert from "node:assert/strict";
import { scriptedTeam } from "../support/crew.ts";
import { Crew } from "./support.ts";

const CHECK = "test ! -f broken";
const standing = ({ status, attempts }) => [status, attempts];

Deno.test("a red self-check costs an attempt only where the branch began green, or mending is its own check", async () => {
  using crew = await Crew.start({ check: CHECK });
  await crew.add("culprit");
  await crew.begin("culprit");
  crew.box.commit({ broken: "" });
  assert.deepEqual(standing(await crew.work("culprit", { broken: "" })), ["doing", 1]);
  await crew.add("mender", `--check "${CHECK}"`);
  assert.deepEqual(standing(await crew.work("mender", { a: "" })), ["doing", 1]);
  await crew.add("bystander");
  for (const status of ["doing", "doing", "blocked"]) {
    assert.deepEqual(standing(await crew.work("bystander", { b: "" })), [status, 0]);
  }
  assert.match((await crew.box.task("bystander")).feedback, /red on main too.*task set developer T-0003 --status todo/);

  await crew.box.ok("task set developer T-0003 --status todo");
  assert.deepEqual(standing(await crew.work("bystander", {})), ["doing", 0]);
  crew.box.git("rm", "-q", "broken");
  crew.box.git("commit", "-qm", "mend");
  assert.deepEqual(standing(await crew.work("bystander", {})), ["review", 0]);
});

Deno.test("tasks that waited for a red base go on by themselves once another has mended it", async () => {
  const mend = 'test "$TURN" = 1 || rm broken';
  const work = `echo "$TURN" > "$TEAMWORK_TASK_KEY.txt"; if [ "$TEAMWORK_TASK_KEY" = mender ]; then ${mend}; fi`;
  using box = await scriptedTeam({ work, init: `--check "${CHECK}"` });
  box.commit({ broken: "" });
  await box.ok("task add developer Bystander --key bystander");
  await box.exits(1, "start --watch");
  assert.deepEqual(standing(await box.task("bystander")), ["blocked", 0]);
  await box.ok("task add developer Mender --key mender");
  await box.ok("start --watch");
  assert.deepEqual(standing(await box.task("bystander")), ["done", 0]);
  assert.equal(box.git("ls-tree", "--name-only", "main"), "README.md\nbystander.txt\nmender.txt");
});
