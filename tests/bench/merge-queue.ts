import assert from "node:assert/strict";
import { Crew } from "../landing/support.ts";

const PRS = 16;
const BAD = 11;
const CHECK = "sleep 2 && test ! -f bad";

/** Seconds for whole processes to land the approved PRs, as one batch or one by one. */
async function timeLanding(teamworkArgv, { batch, withBad }) {
  using crew = await Crew.start({ docs: true });
  const { box } = crew;
  const keys = Array.from({ length: PRS }, (_, index) => withBad && index + 1 === BAD ? "bad" : `part${index + 1}`);
  for (const key of keys) await crew.approved(key, { [key]: `${key}\n` });
  await box.ok(["policy", "set", "--check", CHECK]);

  const [program, ...first] = teamworkArgv;
  const started = performance.now();
  for (const args of batch ? [["--all"]] : keys.map((key) => ["--pr", key])) {
    const options = { args: [...first, "pr", "merge", ...args], cwd: box.project, env: box.env, clearEnv: true };
    await new Deno.Command(program, options).output();
  }
  const seconds = (performance.now() - started) / 1000;
  assert.deepEqual(keys.filter((key) => !crew.files.includes(key)), withBad ? ["bad"] : []);
  return seconds;
}

/** How much faster the merge queue is than landing one by one. It takes about two minutes, mostly asleep. */
export async function bench(teamworkArgv: string[]) {
  const rows = [];
  for (const [withBad, least] of [[false, 6], [true, 1.5]]) {
    const single = await timeLanding(teamworkArgv, { batch: false, withBad });
    const batched = await timeLanding(teamworkArgv, { batch: true, withBad });
    const name = `${PRS} PRs with a 2 s check${withBad ? ", one bad" : ""}`;
    rows.push({
      measure: `${name}: times faster as a batch (${batched.toFixed(1)} s against ${single.toFixed(1)} s)`,
      value: Number((single / batched).toFixed(1)),
      target: `>= ${least}`,
    });
  }
  return rows;
}
