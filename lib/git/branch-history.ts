import type { Git } from "./git.ts";
import { currentBranch } from "./repository.ts";

const MOST_ENTRIES = 5000;

/** A time during which a checkout was on a branch, in seconds since 1970. */
export interface Stay {
  /** `undefined` on a detached HEAD. */
  branch: string | undefined;
  since: number;
  /** When commits were made. */
  commits: number[];
}

/** The branches that a checkout has been on, going by its reflog, the latest first. */
export async function branchHistory(git: Git): Promise<Stay[]> {
  const options = ["--no-show-signature", `--max-count=${MOST_ENTRIES}`, "--date=unix", "--format=%gd %gs"];
  const log = await git.ask(["log", "--walk-reflogs", ...options, "HEAD", "--"]) ?? "";
  const stays: Stay[] = [{ branch: await currentBranch(git), since: 0, commits: [] }];
  for (const [, time, subject] of log.matchAll(/^HEAD@\{(\d+)\} (.*)$/gm)) {
    const stay = stays.at(-1)!;
    const left = /^checkout: moving from (\S+) to /.exec(subject)?.[1];
    if (left) {
      stay.since = Number(time);
      stays.push({ branch: /^[0-9a-f]{40,}$/.test(left) ? undefined : left, since: 0, commits: [] });
    } else if (/^(commit|cherry-pick|revert)\b/.test(subject)) stay.commits.push(Number(time));
  }
  return stays;
}
