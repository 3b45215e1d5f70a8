import * as z from "zod/mini";
import { Refusal } from "../engine/refusal.ts";
import { findExecutable } from "../platform/executable.ts";
import { runProcess, type RunResult, type SpawnOptions } from "../platform/process.ts";

const TIMEOUT_MS = 120_000;
const Listed = z.array(z.object({ url: z.string(), isCrossRepository: z.boolean() }));

/** Runs the GitHub CLI, whatever its exit code. It neither prompts nor colours its output. */
export async function attemptGh(place: SpawnOptions, args: readonly string[], stdin?: string): Promise<RunResult> {
  const { GH_FORCE_TTY: _, CLICOLOR_FORCE: __, ...plain } = place.env;
  const program = findExecutable("gh", plain);
  if (!program) throw new Refusal("no-gh", "gh is not on PATH", "Install the GitHub CLI, and run: gh auth login");
  const env = { ...plain, GH_PROMPT_DISABLED: "1" };
  return await runProcess([program, ...args], { cwd: place.cwd, env, stdin, timeoutMs: TIMEOUT_MS });
}

/** Why a run of gh failed. */
export function ghFailure({ code, stderr, timedOut }: RunResult): string {
  return timedOut ? "gh timed out" : stderr.trim() || `gh exited ${code}`;
}

/** Runs the GitHub CLI and returns its output. A failure is a refusal with gh's own words. */
export async function runGh(place: SpawnOptions, args: readonly string[], stdin?: string): Promise<string> {
  const result = await attemptGh(place, args, stdin);
  if (result.code === 0) return result.stdout.trim();
  const command = args.slice(0, args[0] === "pr" ? 2 : 1).join(" ");
  throw new Refusal(
    "gh-failed",
    `gh ${command} failed: ${ghFailure(result)}`,
    "Fix that, then try again. See also: gh auth status",
  );
}

/** The URL of the open pull request from a branch. One from a fork's branch of the same name is not ours. */
export async function openPullRequestUrl(
  place: SpawnOptions,
  branch: string,
  into?: string,
): Promise<string | undefined> {
  const filter = [`--head=${branch}`, ...into ? [`--base=${into}`] : [], "--state=open"];
  const listed = await runGh(place, ["pr", "list", ...filter, "--json=url,isCrossRepository"]);
  return Listed.parse(JSON.parse(listed)).find(({ isCrossRepository }) => !isCrossRepository)?.url;
}
