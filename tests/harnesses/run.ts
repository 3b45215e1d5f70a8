/**
 * Installs the pinned agent CLIs and runs the tests that drive them.
 *
 * Usage: run.ts [NAME…] [--filter=TEXT], where NAME is a `*.slow.ts` file in this folder, with or without that ending.
 */
import { basename, join } from "pathe";
import { findExecutable, runInteractive, runProcess } from "../../lib/platform/process.ts";
import { installHarnesses } from "../../scripts/install-harnesses.ts";

const folder = import.meta.dirname!;
const root = join(folder, "../..");
const here = { cwd: root, env: Deno.env.toObject() };
const deno = Deno.execPath();

/** The prefix that leaves a command nothing but loopback to talk to, where this system allows it. */
async function isolation(): Promise<string[]> {
  const asUser = Deno.uid() === 0 ? [] : ["--map-root-user"];
  const prefix = ["unshare", "--net", ...asUser, "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
  if (findExecutable("unshare", here.env) && (await runProcess([...prefix, "true"], here)).code === 0) return prefix;
  console.warn("No network namespace (it takes Linux, unshare and ip): only their settings keep the CLIs offline.");
  return [];
}

const available = [...Deno.readDirSync(folder)].map(({ name }) => name).filter((name) => name.endsWith(".slow.ts"));
const named = Deno.args.filter((arg) => !arg.startsWith("-"))
  .map((name) => basename(name).replace(/(\.slow\.ts)?$/, ".slow.ts"));
const unknown = named.find((name) => !available.includes(name));
if (unknown) {
  console.error(`There is no ${unknown}. Choose from: ${available.sort().join(", ")}`);
  Deno.exit(2);
}
const files = (named.length > 0 ? named : available.sort()).map((name) => join(folder, name));

await installHarnesses();
// Nothing can be downloaded once the network is gone.
const cached = await runInteractive([deno, "install", "--quiet"], here);
if (cached !== 0) Deno.exit(cached);
// A scratch home would otherwise hide the module cache from the Deno processes that the tests start.
const { denoDir } = JSON.parse((await runProcess([deno, "info", "--json"], here)).stdout);
const flags = Deno.args.filter((arg) => arg.startsWith("-"));
const test = [deno, "test", "--allow-all", "--no-check", "--parallel", ...flags, ...files];
Deno.exit(
  await runInteractive([...await isolation(), ...test], { cwd: root, env: { ...here.env, DENO_DIR: denoDir } }),
);
