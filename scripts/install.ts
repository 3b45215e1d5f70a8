// Installs this checkout as a `teamwork` command that needs the checkout no longer: `deno task install [--root DIR]`.
import { parseArgs } from "node:util";
import { resolve } from "pathe";
import { PATH_DELIMITER } from "../lib/platform/process.ts";
import { writeLauncher } from "../lib/platform/self.ts";
import { build } from "./build.ts";

const env = Deno.env.toObject();
const { values } = parseArgs({ args: Deno.args, options: { root: { type: "string" } } });
const root = resolve(
  env.INIT_CWD ?? ".",
  values.root ?? env.DENO_INSTALL_ROOT ?? `${env.HOME ?? env.USERPROFILE}/.local`,
);
const program = `${root}/share/teamwork`;

/** A Deno that npx fetched lies in a cache, or even in the checkout, so the program gets a copy of its own. */
function lastingDeno(): string {
  const deno = Deno.execPath();
  if (!deno.includes("node_modules") && !deno.includes(".cache")) return deno;
  const copy = `${program}/deno${deno.endsWith(".exe") ? ".exe" : ""}`;
  Deno.copyFileSync(deno, `${copy}.new`);
  Deno.renameSync(`${copy}.new`, copy);
  return copy;
}

await build(program);
writeLauncher(`${root}/bin`, [lastingDeno(), "run", "--allow-all", "--no-config", `${program}/teamwork.js`]);
console.log(`Installed ${root}/bin/teamwork`);
if (!env.PATH?.split(PATH_DELIMITER).some((folder) => resolve(folder) === `${root}/bin`)) {
  console.log(`Add ${root}/bin to your PATH.`);
}
