import { EXIT, Refusal } from "../engine/refusal.ts";
import type { Git } from "./git.ts";
import { findCommit } from "./revisions.ts";

/** A local branch. */
export interface Branch {
  name: string;
  tip: string;
  tree: string;
  /** The folder that has it checked out. A rebase or a bisection hides that. */
  checkout: string | null;
}

async function listBranches(git: Git, selection: readonly string[]): Promise<Branch[]> {
  const format = "--format=%(refname:lstrip=2)%00%(objectname)%00%(tree)%00%(worktreepath)%00";
  const rows = (await git.run(["for-each-ref", format, ...selection])).split("\0\n").filter(Boolean);
  return rows.map((row) => {
    const [name, tip, tree, checkout] = row.split("\0");
    return { name, tip, tree, checkout: checkout || null };
  });
}

/** Those of these local branches that exist, or with no names all of them, read by one process. */
export async function readBranches(git: Git, names?: readonly string[]): Promise<Map<string, Branch>> {
  const branches = await listBranches(git, names?.length ? names.map((name) => `refs/heads/${name}`) : ["refs/heads"]);
  return new Map(branches.map((branch) => [branch.name, branch]));
}

/** The local branch that a name stands for. A revision stands for the branch at it: `main`, else the only one. */
export async function resolveBase(git: Git, named: string): Promise<string> {
  if ((await readBranches(git, [named])).has(named)) return named;
  const commit = await findCommit(git, named);
  const names = commit ? (await listBranches(git, [`--points-at=${commit}`, "refs/heads"])).map((b) => b.name) : [];
  if (names.includes("main")) return "main";
  if (names.length === 1) return names[0];
  const message = `the base "${named}" is not a local branch, and no single branch points at it`;
  throw new Refusal("no-base", message, "Name one of those that git branch lists.", EXIT.gate);
}

/**
 * Creates a branch under this name or, where that is taken, under one like it. Returns the name. `purpose` goes in its
 * reflog, so that after a crash the same request finds its branch again.
 */
export async function createBranch(git: Git, wanted: string, startPoint: string, purpose?: string): Promise<string> {
  const message = purpose ?? `branch: Created from ${startPoint}`;
  const create = (name: string): string[] => [
    ...["update-ref", "--create-reflog", "-m", message],
    ...[`refs/heads/${name}`, `${startPoint}^{commit}`, ""],
  ];
  if ((await git.attempt(create(wanted))).code === 0) return wanted;
  const taken = [...(await readBranches(git)).keys()];
  const stem = taken.some((name) => wanted.startsWith(`${name}/`)) ? wanted.replaceAll("/", "-") : wanted;
  let name = stem;
  for (let number = 2; taken.some((other) => `${other}/`.startsWith(`${name}/`)); number++) {
    const reflog = purpose && await git.ask(["log", "--walk-reflogs", "--format=%gs", `refs/heads/${name}`, "--"]);
    if (reflog && reflog.split("\n").includes(purpose)) return name;
    name = `${stem}-${number}`;
  }
  await git.run(create(name));
  return name;
}
