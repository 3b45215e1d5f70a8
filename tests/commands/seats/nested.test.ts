import assert from "node:assert/strict";
import { teamNames } from "../../../lib/store/locate.ts";
import { readLiveRun } from "../../../lib/supervisor/live-run.ts";
import { isRunning } from "../../support/crew.ts";
import { eventually } from "../../support/sandbox.ts";
import { roleFile, seatBox } from "../../support/seats.ts";

const as = (box, team, agent) => ({
  env: { TEAMWORK_PROJECT: box.project, TEAMWORK_TEAM: team, TEAMWORK_AGENT: agent },
});

async function withChildFolder(leads, helps) {
  const box = seatBox({ "boss.md": roleFile(leads), "helper.md": roleFile() });
  box.write({ "child/TEAM.md": "Help the boss.", "child/agents/helper.md": roleFile(helps) });
  await box.ok("quick-start");
  return box;
}

Deno.test("a launched worker leads a child team, which does not become the current one", async () => {
  const leads = "teamwork quick-start child && teamwork send child/helper Go --wait 60";
  await using box = await withChildFolder(leads, 'echo "I am $TEAMWORK_TEAM/$TEAMWORK_AGENT"');
  Deno.removeSync(`${box.project}/.pi/Teamwork/Current`);
  assert.match(await box.ask("boss"), /I am Child\/helper/);
  assert.equal((await box.json("status")).team, "Current");
});

for (const stop of ["stop-agent boss", "shutdown"]) {
  Deno.test(`${stop} ends the child team's processes`, async () => {
    await using box = await withChildFolder("cat", "sleep 60");
    await box.ok("quick-start child", as(box, "Current", "boss"));
    await box.ok("send child/helper Go", as(box, "Current", "boss"));
    const child = await box.team("child");
    const { pid } = await eventually(() => readLiveRun(child, "R-0001")?.process);
    assert.match(await box.ok(stop), /team Child/);
    assert.equal(isRunning(pid), false);
  });
}

Deno.test("leading a child team gives no wider mode, and no power over the parent", async () => {
  await using box = await withChildFolder("cat", "cat");
  const boss = as(box, "Current", "boss");
  const refusal = async (line, who = boss) => (await box.json(line, who)).error?.code;
  box.write({ "wide/TEAM.md": "Goal", "wide/agents/a.md": roleFile("cat", true) });
  assert.equal(await refusal("quick-start wide"), "wider-mode");
  assert.deepEqual(teamNames(box.project), ["Current"]);

  await box.ok("quick-start child", boss);
  const before = box.ledger();
  const seat = "--provider command --command cat --bypass";
  await box.ok(`add-agent second ${seat} false --team child`, boss);
  await box.ok("stop-agent child/helper", boss);
  for (
    const [line, code] of [
      [`add-agent third ${seat} true --team child`, "wider-mode"],
      ["start-agent child/helper --bypass true", "wider-mode"],
      ["harness set all command --command cat --mode bypass --team child", "wider-mode"],
      [`add-agent boss ${seat} false --team child`, "name-taken"],
      [`add-agent third ${seat} false`, "launched-agent"],
      ["repo --team child", "child-team"],
      ["start-agent helper", "launched-agent"],
      ["stop-agent helper", "launched-agent"],
      ["shutdown", "launched-agent"],
      ["quick-start", "team-exists"],
      ["profile set mine --provider command", "launched-agent"],
    ]
  ) assert.equal(await refusal(line), code, line);
  assert.equal(await refusal("quick-start child", as(box, "Current", "helper")), "team-exists");
  await box.exits(1, "task add helper Forged --team current", as(box, "Child", "helper"));
  assert.equal(box.ledger(), before);
});

Deno.test("the runs of a grandchild count against the top team's limit, and disbanding gives none back", async () => {
  await using box = await withChildFolder("cat", "echo ran");
  box.write({ "grandchild/TEAM.md": "Help.", "grandchild/agents/aide.md": roleFile("echo ran") });
  await box.ok("start --watch --max-runs 2");
  await box.ok("quick-start child", as(box, "Current", "boss"));
  await box.ok("quick-start grandchild", as(box, "Child", "helper"));
  assert.equal(await box.ask("child/helper"), "ran");
  assert.equal(await box.ask("grandchild/aide"), "ran");
  await box.ok("send grandchild/aide More");
  assert.match(
    (await box.run("start --watch --team grandchild")).stdout,
    /2 runs is reached in the parent team Current/,
  );
  assert.equal((await box.runs("grandchild")).length, 1);

  await box.ok("teams disband child", as(box, "Current", "boss"));
  await box.run("start --watch --team grandchild");
  assert.equal((await box.runs("grandchild")).length, 1);
  await box.ok("send boss Go");
  assert.match((await box.json("start --watch")).settled.budget, /limit of 2 runs/);
  assert.deepEqual([(await box.runs()).length, (await box.json("status")).runs], [0, 2]);
});
