// The commands that pass over the whole history, at two sizes to show how they grow.
import { Sandbox } from "../support/sandbox.ts";
import { count, planOf, seconds, timeAndMemory } from "./support.ts";

const BATCH = 100_000;

export async function bench(teamwork) {
  using box = Sandbox.repository();
  await box.ok("init --no-docs");
  const team = await box.team();
  const rows = [];
  const measure = (name, args, target, codes) => {
    const { elapsed, megabytes } = timeAndMemory(box, teamwork, args.split(" "), codes);
    rows.push({ measure: name, value: `${seconds(elapsed)}, ${megabytes} MB`, target });
  };
  const passes = (records, [verify, rebuild]) => {
    measure(`\`ledger verify\`, ${count(records)} records`, "ledger verify", verify);
    Deno.removeSync(team.paths.index);
    measure(`Index rebuild, ${count(records)} records`, "board", rebuild);
  };
  box.write({ "plan.json": planOf(BATCH) });
  measure(`\`plan apply\`, ${count(BATCH)} tasks`, "plan apply plan.json", "5 s");
  passes(BATCH, ["1.5 s", "4 s"]);
  for (const name of ["loop", "audit"]) measure(`\`${name}\`, ${count(BATCH)} tasks`, name, "", [1]);
  measure(`\`export\`, ${count(BATCH)} tasks`, `export ${box.root}/export`, "");
  for (let batch = 1; batch < 10; batch++) {
    box.write({ "plan.json": planOf(BATCH).replace(/"k(?=\d)/g, `"b${batch}k`) });
    if (batch < 9) timeAndMemory(box, teamwork, ["plan", "apply", "plan.json"]);
  }
  measure(`\`plan apply\`, ${count(BATCH)} tasks on top of ${count(9 * BATCH)}`, "plan apply plan.json", "");
  passes(10 * BATCH, ["15 s", "40 s"]);
  return rows;
}
