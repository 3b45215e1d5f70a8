/**
 * Installs OpenSSH, Slurm and the pinned agent CLIs, and runs the tests that use them. It takes Debian and root.
 * Each file runs in namespaces of its own, so its users, mounts, network and processes end with it.
 *
 * Usage: run.ts [NAME…] [--filter=TEXT], where NAME is ssh, agents or slurm.
 */
import { runInteractive, runProcess } from "../../lib/platform/process.ts";
import { installHarnesses } from "../../scripts/install-harnesses.ts";

const PACKAGES = "openssh-client openssh-server iproute2 procps munge slurmctld slurmd slurm-client".split(" ");

const env = { ...Deno.env.toObject(), DEBIAN_FRONTEND: "noninteractive" };
const here = { cwd: `${import.meta.dirname}/../..`, env };
const deno = Deno.execPath();

async function must(...argv: string[]) {
  const code = await runInteractive(argv, here);
  if (code !== 0) Deno.exit(code);
}

if (Deno.uid() !== 0) {
  console.error("These tests make users and network namespaces, so they must run as root. Use a throwaway machine.");
  Deno.exit(2);
}
const states = await runProcess(["dpkg-query", "--show", "--showformat=${db:Status-Status}\n", ...PACKAGES], here);
if (states.stdout !== "installed\n".repeat(PACKAGES.length)) {
  await must("apt-get", "update", "-qq");
  await must("apt-get", "install", "-y", "-qq", "--no-install-recommends", ...PACKAGES);
}
await installHarnesses();
await must(deno, "install", "--quiet");
const flags = Deno.args.filter((arg) => arg.startsWith("-"));
const named = Deno.args.filter((arg) => !flags.includes(arg));
const test = [deno, "test", "--allow-all", "--no-check", ...flags];
const unshare = ["unshare", "--net", "--mount", "--uts", "--pid", "--kill-child", "--mount-proc"];
// The shell stays as process 1, which must collect the orphans.
const init = ["sh", "-c", '"$@"; exit', "sh"];
for (const name of named.length > 0 ? named : ["ssh", "agents", "slurm"]) {
  const code = await runInteractive([...unshare, ...init, ...test, `tests/devices/${name}.slow.ts`], here);
  if (code !== 0) Deno.exitCode = code;
}
