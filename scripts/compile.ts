// Compiles the build into one executable: `deno task compile [--target TARGET] [--out FOLDER]`.
import { parseArgs } from "node:util";
import { resolve } from "pathe";
import { build } from "./build.ts";

const TARGETS = [
  "x86_64-unknown-linux-gnu",
  "aarch64-unknown-linux-gnu",
  "x86_64-apple-darwin",
  "aarch64-apple-darwin",
  "x86_64-pc-windows-msvc",
];

const { values: { target, out } } = parseArgs({
  args: Deno.args,
  options: { target: { type: "string", default: Deno.build.target }, out: { type: "string", default: "release" } },
});
if (!TARGETS.includes(target)) {
  console.error(`--target must be one of: ${TARGETS.join(", ")}`);
  Deno.exit(2);
}

const output = resolve(out, `teamwork-${target}${target.includes("windows") ? ".exe" : ""}`);
const cwd = Deno.makeTempDirSync({ prefix: "teamwork-compile-" });
await build(cwd);
// The build hides its parts from Deno's module graph, so each is named.
const parts = [...Deno.readDirSync(`${cwd}/parts`)].map(({ name }) => `--include=parts/${name}`);
const args = [
  "compile",
  "--quiet",
  "--allow-all",
  "--no-config",
  "--no-check",
  `--target=${target}`,
  `--output=${output}`,
];
const { code } = await new Deno.Command(Deno.execPath(), { args: [...args, ...parts, "teamwork.js"], cwd }).spawn()
  .status;
if (code === 0) Deno.copyFileSync(`${cwd}/LICENSES.txt`, resolve(out, "LICENSES.txt"));
Deno.removeSync(cwd, { recursive: true });
if (code === 0) console.log(output);
Deno.exit(code);
