import { basename } from "pathe";
import type { Policy } from "../engine/policy.ts";
import { Refusal } from "../engine/refusal.ts";
import { gitAt } from "../git/configured.ts";
import { Git } from "../git/git.ts";
import { untrackedHooks } from "../git/hooks.ts";
import { hasSubmodules, updateSubmodules } from "../git/worktree-submodules.ts";
import { adminFolder, listWorktrees } from "../git/worktree.ts";
import { removeTree } from "../platform/file-tree.ts";
import { exists } from "../platform/files.ts";
import { readJson } from "../platform/json-file.ts";
import type { ProcessId } from "../platform/process-tree.ts";
import { stopTree } from "../platform/process.ts";
import { execute } from "./execute.ts";
import { isScratch, notesFolder, type Pool, readNote, withRegistry, writeNote } from "./pool-layout.ts";
import {
  copyFiles,
  filesToCopy,
  onlyFiles,
  providedIn,
  provisionInputs,
  stampOf,
  walkUntracked,
} from "./provisions.ts";

const SETUP_TAIL = 3000;

/** What a worktree is to hold. */
export interface Preparation {
  pool: Pool;
  path: string;
  commit: string;
  policy: Policy;
  signal?: AbortSignal;
}

/** Where the process that runs in a worktree is named. */
export function processFileOf(pool: Pool, path: string): string {
  return `${pool.folder}/locks/${basename(path)}.process`;
}

/** Git tells by an index's time which of its entries it may trust, so the copy keeps that time. */
function copyIndex(from: string, to: string): void {
  const { mtime } = Deno.statSync(from);
  Deno.copyFileSync(from, `${to}.new`);
  Deno.utimeSync(`${to}.new`, mtime!, mtime!);
  Deno.renameSync(`${to}.new`, to);
}

/** Registers an empty worktree in place of whatever is at the path. */
async function create({ pool, path, commit }: Preparation): Promise<void> {
  const { project, host } = pool.team;
  removeTree(path);
  // `--force` takes over the registration of a worktree whose folder is gone.
  const add = ["worktree", "add", "--quiet", "--force", "--detach", "--no-checkout", "--", path, commit];
  await withRegistry(pool, () => gitAt(project, host.env).run(add));
  writeNote(path, "tenancy", { status: "preparing" });
}

/** The checkouts that may have a submodule's commit, the user's first. A task's bump is at first only in its own. */
export async function submoduleSources(pool: Pool): Promise<string[]> {
  const { project, host } = pool.team;
  const worktrees = await withRegistry(pool, () => listWorktrees(gitAt(project, host.env)));
  return [...new Set([project, ...worktrees.map(({ path }) => path)])];
}

/** Makes the tracked files those of the commit. */
async function checkOut(git: Git, { pool, path, commit }: Preparation): Promise<void> {
  const folder = notesFolder(path);
  const [index, ours] = [`${folder}/index`, `${folder}/teamwork-index`];
  // Flags in an index can hide an edit. Ours has none, and still spares git the files that nobody has touched.
  if (exists(ours)) copyIndex(ours, index);
  else removeTree(index);
  await git.run(["checkout", "--quiet", "--force", "--detach", commit, "--"]);
  copyIndex(index, ours);
  if (hasSubmodules(git)) await updateSubmodules(git, { sources: await submoduleSources(pool), force: true });
}

/** Removes every untracked file but those listed. Says whether all of those are still as they were. */
async function sweep(git: Git, files: Record<string, string>): Promise<boolean> {
  const missing = new Set(Object.keys(files));
  await walkUntracked(git, (path, info) => {
    if (missing.has(path) && files[path] === stampOf(info)) return missing.delete(path);
    removeTree(`${git.cwd}/${path}`);
    return false;
  });
  return missing.size === 0;
}

async function runSetup(preparation: Omit<Preparation, "commit">, command: string): Promise<void> {
  const { pool, path, policy, signal } = preparation;
  const terms = { env: pool.team.host.env, timeoutSeconds: policy.checkTimeoutSeconds, signal };
  const { outcome, text } = await execute({ ...terms, command, cwd: path, processFile: processFileOf(pool, path) });
  if (outcome !== "pass") {
    const message = `the setup command failed (${outcome}): ${command}\n${text.trimEnd().slice(-SETUP_TAIL)}`;
    throw new Refusal("setup-failed", message, "Fix the cause, or change it with: teamwork policy set --setup CMD");
  }
}

function termsOf({ setup, copy }: Policy): string {
  return JSON.stringify([setup, copy]);
}

/** What is copied from the user's checkout. Hooks go only where commits are made. */
async function copiesFor({ pool, path, policy }: Omit<Preparation, "commit">): Promise<string[]> {
  const { project, host } = pool.team;
  const hooks = isScratch(pool, path) ? [] : await untrackedHooks(new Git(project, host.env));
  return [...await filesToCopy(pool.team, policy), ...onlyFiles(pool.team, hooks)];
}

async function untrackedStamps(git: Git): Promise<[string, string][]> {
  const files: [string, string][] = [];
  await walkUntracked(git, (file, info) => void files.push([file, stampOf(info)]));
  return files;
}

/** Applies a `copy` or `setup` that the policy has gained to a worktree that holds work, and discards nothing. */
export async function followPolicy(preparation: Omit<Preparation, "commit">): Promise<void> {
  const { pool: { team }, path, policy } = preparation;
  const earlier = readNote(path, "provisions");
  if (!earlier || earlier.terms === termsOf(policy)) return;
  const git = gitAt(path, team.host.env);
  const isProvided = providedIn(path);
  const work = new Set((await untrackedStamps(git)).map(([file]) => file).filter((file) => !isProvided(file)));
  const copied = await copiesFor(preparation);
  let terms: string | undefined;
  try {
    copyFiles(team, copied, path);
    if (policy.setup) await runSetup(preparation, policy.setup);
    terms = termsOf(policy);
  } finally {
    const files = Object.fromEntries((await untrackedStamps(git)).filter(([file]) => !work.has(file)));
    writeNote(path, "provisions", { inputs: "", terms, files, copied: [...new Set([...earlier.copied, ...copied])] });
  }
}

/** Leaves the commit's files and the provisions, and nothing else. Says whether the provisions are whole. */
async function reset(git: Git, preparation: Preparation): Promise<boolean> {
  await checkOut(git, preparation);
  return sweep(git, readNote(preparation.path, "provisions")?.files ?? {});
}

/** Whatever its last user broke, a new worktree mends it. A fault of the commit shows again there. */
async function resetOrCreate(git: Git, preparation: Preparation): Promise<boolean> {
  const { path } = preparation;
  const isWhole = exists(path) && adminFolder(path) ? await reset(git, preparation).catch(() => undefined) : undefined;
  if (isWhole !== undefined) return isWhole;
  await create(preparation);
  return reset(git, preparation);
}

/**
 * Makes the worktree at `path` a clean, detached checkout with the policy's `copy` and `setup` applied, and discards
 * all else in it. `setup` runs again only when its inputs have changed, or a file that it made has.
 */
export async function prepareWorktree(preparation: Preparation): Promise<void> {
  const { pool, pool: { team }, path, policy } = preparation;
  const orphan = readJson<ProcessId>(processFileOf(pool, path));
  if (orphan) await stopTree(orphan, { graceMs: 0 });
  const git = gitAt(path, team.host.env);
  const [isWhole, copied] = await Promise.all([resetOrCreate(git, preparation), copiesFor(preparation)]);
  const [inputs, terms] = [await provisionInputs(team, git, policy, copied), termsOf(policy)];
  const earlier = readNote(path, "provisions");
  if (isWhole && earlier?.inputs === inputs && earlier.terms === terms) return;
  writeNote(path, "provisions", { inputs: "", files: {}, copied: [] });
  await sweep(git, {});
  copyFiles(team, copied, path);
  if (policy.setup) {
    await runSetup(preparation, policy.setup);
    await checkOut(git, preparation);
  }
  writeNote(path, "provisions", { inputs, terms, files: Object.fromEntries(await untrackedStamps(git)), copied });
}
