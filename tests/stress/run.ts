// Runs every scenario that a tests/stress/*.stress.ts exports: `deno task stress [--short] [--seed N] [NAME...]`.
// A scenario is an async function of `{ short, random, entry }`. It throws to fail, and returns what it measured.
import { parseArgs } from "node:util";
import { build } from "../../scripts/build.ts";

const { values, positionals } = parseArgs({
  args: Deno.args,
  allowPositionals: true,
  options: { short: { type: "boolean", default: false }, seed: { type: "string", default: String(Date.now() % 1e9) } },
});
if (!/^\d+$/.test(values.seed)) throw new Error("--seed takes a whole number");

/** Numbers from 0 up to 1. The seed fixes them, though not how the system schedules processes. */
function seeded(seed) {
  let state = seed % 2147483646 + 1;
  return () => (state = state * 48271 % 2147483647) / 2147483647;
}

const scenarios = [];
for (const file of [...Deno.readDirSync(import.meta.dirname)].map(({ name }) => name).sort()) {
  if (file.endsWith(".stress.ts")) scenarios.push(...Object.entries(await import(`./${file}`)));
}
const chosen = scenarios.filter(([name]) => positionals.length === 0 || positionals.includes(name));
if (chosen.length === 0) throw new Error(`The scenarios are: ${scenarios.map(([name]) => name).join(", ")}`);

const dist = Deno.makeTempDirSync({ prefix: "teamwork-stress-" });
try {
  await build(dist);
  console.log(`seed ${values.seed}`);
  for (const [name, scenario] of chosen) {
    const started = performance.now();
    const context = {
      short: values.short,
      random: seeded(Number(values.seed)),
      entry: ["--no-config", `${dist}/teamwork.js`],
    };
    try {
      const measured = await scenario(context);
      console.log(`${name} (${Math.round((performance.now() - started) / 1000)} s): ${measured}`);
    } catch (error) {
      console.error(`${name} FAILED:`, error);
      Deno.exitCode = 1;
    }
  }
} finally {
  Deno.removeSync(dist, { recursive: true });
}
