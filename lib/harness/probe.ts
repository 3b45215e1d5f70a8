import { Refusal } from "../engine/refusal.ts";
import { collectOutput } from "../platform/process.ts";
import { type Place, spawnAt } from "./spawn.ts";

const TIMEOUT_MS = 30_000;

/** Runs a harness's short informational command and returns what it printed. */
export async function askHarness(argv: readonly string[], place: Place): Promise<string> {
  const { code, stdout, stderr, timedOut } = await collectOutput(await spawnAt(argv, place), TIMEOUT_MS);
  if (code === 0) return stdout.trim() ? stdout : stderr;
  const cause = timedOut ? "it gave no answer in time" : stderr.trim().slice(-500) || `exit code ${code}`;
  throw new Refusal("harness-failed", `\`${argv.join(" ")}\` failed: ${cause}`, "Run it yourself to see why.");
}

/** The version that a program prints. */
export async function versionOf(executable: string, place: Place): Promise<string | undefined> {
  return /\d+(\.\d+)+([-+][\w.-]*\w)?/.exec(await askHarness([executable, "--version"], place))?.[0];
}
