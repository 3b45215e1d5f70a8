import { basename, relative } from "pathe";
import { type OwnWorktree, ownWorktrees, removeWorktree } from "../checks/worktree-remove.ts";
import { bounded } from "../engine/bounds.ts";
import { policyOf } from "../engine/policy.ts";
import { agentId } from "../engine/roster.ts";
import { OPEN, type Task, TASKS } from "../engine/task.ts";
import { removeTree, walk } from "../platform/file-tree.ts";
import { exists } from "../platform/files.ts";
import { liveSlots, type Slot } from "../store/slots.ts";
import type { Team } from "../store/team.ts";
import { gitOf } from "./team-git.ts";

const TEMPORARY = /\.(tmp|temp)$/;
const SCRATCH_LEFTOVER = /\.(bak|orig|rej|log)$/;
// The name under which a running command writes a file before it renames it.
const BEING_WRITTEN = /\.\d+\.tmp$/;
const MINUTE_MS = 60_000;

/** What `clean` may remove. */
export interface Cleaning {
  /** Everything in the `Scratch` folders, whatever its name. */
  all: boolean;
  dryRun: boolean;
  /** The most files to remove; 0 means no limit. */
  limit: number;
  worktrees: boolean;
  staleMinutes: number;
}

/** What `clean` did. Files are relative to the project, and a worktree that was removed has no `kept` reason. */
export interface Cleaned {
  files: string[];
  /** How many more files the limit spared. */
  spared: number;
  worktrees: { path: string; kept: string | null }[];
}

async function leftovers(team: Team, all: boolean, hasGit: boolean): Promise<string[]> {
  const folder = relative(team.project, team.paths.folder);
  const git = gitOf(team);
  const tracked = new Set(hasGit ? await git.paths(["ls-files", "-z", "--", `:(literal)${folder}`]) : []);
  const now = team.host.now().getTime();
  const found: string[] = [];
  walk(team.project, folder, (path, info) => {
    const inner = path.slice(folder.length);
    if (info.isDirectory) return inner !== "/Runtime/Worktrees" && !exists(`${team.project}/${path}/.git`);
    if (tracked.has(path) || (BEING_WRITTEN.test(path) && now - info.mtime!.getTime() < MINUTE_MS)) return;
    if (TEMPORARY.test(path) || (inner.includes("/Scratch/") && (all || SCRATCH_LEFTOVER.test(path)))) found.push(path);
  });
  return found.sort();
}

function isWrittenSince(folder: string, time: number): boolean {
  let isWritten = false;
  walk(folder, "", (_, info) => !(isWritten ||= info.mtime!.getTime() > time));
  return isWritten;
}

type Holder = Pick<Task, "ref" | "status" | "branch" | "worktree" | "claimedBy">;

function whoNeeds(team: Team, worktree: OwnWorktree, tasks: Holder[], slots: Slot[]): string | undefined {
  if (worktree.team !== null && worktree.team !== team.name) return `it belongs to team ${worktree.team}`;
  const isItsLane = (agent: string | null): boolean =>
    agent !== null && agentId(agent) === agentId(basename(worktree.path));
  const task = tasks.find(({ status, branch, worktree: path, claimedBy }) =>
    path === worktree.path || (branch !== null && branch === worktree.branch) ||
    (["doing", "selfcheck"].includes(status) && isItsLane(claimedBy))
  );
  if (task) return `${task.ref} is ${task.status} in it`;
  const slot = slots.find(({ agent }) => isItsLane(agent));
  return slot && `${slot.agent} holds a slot`;
}

async function reclaim(team: Team, { dryRun, staleMinutes }: Cleaning): Promise<Cleaned["worktrees"]> {
  const worktrees = await ownWorktrees(team);
  if (worktrees.length === 0) return [];
  const fields = ["ref", "status", "branch", "worktree", "claimedBy"] as const;
  const tasks = await team.read((state) => state.pick(TASKS, fields, { status: OPEN.filter((one) => one !== "todo") }));
  const slots = liveSlots(team);
  const staleBefore = team.host.now().getTime() - staleMinutes * MINUTE_MS;
  const results: Cleaned["worktrees"] = [];
  for (const worktree of worktrees) {
    const { path } = worktree;
    const needed = whoNeeds(team, worktree, tasks, slots);
    const isRecent = !needed && staleMinutes > 0 && isWrittenSince(path, staleBefore);
    const kept = needed ?? (await removeWorktree(team, path, { ignored: true, dryRun: dryRun || isRecent })).kept;
    results.push({ path, kept: kept ?? (isRecent ? `it was written to in the last ${staleMinutes} min` : null) });
  }
  return results;
}

/** Removes the team's scratch files, and the worktrees that are old and hold nothing. Age alone removes none. */
export async function clean(team: Team, cleaning: Cleaning): Promise<Cleaned> {
  const hasGit = (await team.read(policyOf)).base !== null;
  const found = await leftovers(team, cleaning.all, hasGit);
  const [files, spared] = bounded(found, cleaning.limit);
  if (!cleaning.dryRun) files.forEach((path) => removeTree(`${team.project}/${path}`));
  const worktrees = hasGit && cleaning.worktrees ? await reclaim(team, cleaning) : [];
  return { files, spared, worktrees };
}
