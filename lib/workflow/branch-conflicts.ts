import { TASKS, UNDER_WAY } from "../engine/task.ts";
import { baseOf } from "../engine/task-submit.ts";
import { readBranches } from "../git/branches.ts";
import { mergeTree } from "../git/merge.ts";
import type { Team } from "../store/team.ts";
import { gitOf } from "./team-git.ts";

/** The most branches that are compared. */
const MAX_BRANCHES = 32;

/** Two live tasks whose committed work cannot both land as it is. */
export interface BranchConflict {
  tasks: [string, string];
  files: string[];
}

/** Finds the live branches that would conflict. Only pairs that touch one file are merged. */
export async function conflictingBranches(team: Team): Promise<BranchConflict[]> {
  const live = await team.read((state) =>
    state.list(TASKS, { status: UNDER_WAY, limit: MAX_BRANCHES * 8 })
      .filter((task) => task.land && task.branch !== null).slice(0, MAX_BRANCHES)
      .map((task) => ({ ref: task.ref, branch: task.branch!, base: baseOf(state, task) }))
  );
  if (live.length < 2) return [];
  const git = gitOf(team);
  const branches = await readBranches(git, live.flatMap(({ branch, base }) => [branch, base]));
  const changes = await Promise.all(
    live.filter(({ branch, base }) => branches.has(branch) && branches.has(base)).map(async ({ ref, branch, base }) => {
      const { tip } = branches.get(branch)!;
      const names = await git.ask(["diff", "--name-only", "--no-renames", "-z", `refs/heads/${base}...${tip}`, "--"]);
      return { ref, base, tip, paths: new Set(names?.split("\0").filter(Boolean)) };
    }),
  );
  const found: BranchConflict[] = [];
  for (const [index, one] of changes.entries()) {
    for (const other of changes.slice(index + 1)) {
      if (one.base !== other.base || one.paths.isDisjointFrom(other.paths)) continue;
      const { conflicts } = await mergeTree(git, one.tip, other.tip);
      if (conflicts.length > 0) found.push({ tasks: [one.ref, other.ref], files: conflicts });
    }
  }
  return found;
}
