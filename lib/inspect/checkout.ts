import { EXIT, Refusal } from "../engine/refusal.ts";
import { Git } from "../git/git.ts";
import { repositoryRoot } from "../git/repository.ts";
import type { Host } from "../platform/host.ts";
import { findProject, startFolder } from "../store/locate.ts";

/** The folder to inspect: the one named, else the top of the caller's own checkout, which may be a worktree. */
export async function checkoutFolder(host: Host, named: string | undefined): Promise<string> {
  const start = startFolder(host, { project: named ?? "." });
  if (named !== undefined) return start;
  return await repositoryRoot(new Git(start, host.env)) ?? findProject(start) ?? start;
}

/** Git at the top of the checkout around the named folder, or around the current one. */
export async function requireRepository(host: Host, named: string | undefined): Promise<Git> {
  const start = startFolder(host, { project: named ?? "." });
  const root = await repositoryRoot(new Git(start, host.env));
  if (root) return new Git(root, host.env);
  throw new Refusal("no-repository", `${start} is not in a git checkout`, "Run this inside one.", EXIT.usage);
}
