// Times whole processes of a fresh build: `deno task bench [SUITE...]`. It reports, and never fails on a figure.
import { build } from "../../scripts/build.ts";

const SUITES = ["commands", "peer", "history", "faces", "supervisor", "merge-queue"];
const unknown = Deno.args.find((name) => !SUITES.includes(name));
if (unknown) throw new Error(`There is no suite ${unknown}. The suites are: ${SUITES.join(", ")}`);

const dist = Deno.makeTempDirSync({ prefix: "teamwork-bench-" });
try {
  await build(dist);
  const teamwork = [Deno.execPath(), "run", "-A", "--no-config", `${dist}/teamwork.js`];
  for (const name of Deno.args.length > 0 ? Deno.args : SUITES) {
    const rows = await (await import(`./${name}.ts`)).bench(teamwork);
    console.log(`\n## ${name}\n\n| Measure | Result | Target |\n| --- | --- | --- |`);
    for (const { measure, value, target } of rows) console.log(`| ${measure} | ${value} | ${target ?? ""} |`);
  }
} finally {
  Deno.removeSync(dist, { recursive: true });
}
