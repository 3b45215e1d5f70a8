import { identityVariables } from "../engine/commit-identity.ts";
import type { Env } from "../platform/host.ts";
import type { Git } from "./git.ts";

/** Whose commit it is, and whether it is signed. */
export interface Signature {
  identity: Env;
  sign: boolean;
}

/** Whether the user's configuration asks for signed commits, which `commit-tree` does not look up by itself. */
export async function signsCommits(git: Git): Promise<boolean> {
  return await git.ask(["config", "--type=bool", "commit.gpgSign"]) === "true";
}

/** Writes a commit, and moves no branch. */
export function commitTree(
  git: Git,
  { tree, parents, message }: { tree: string; parents: readonly string[]; message: string },
  { identity, sign }: Signature,
): Promise<string> {
  const args = ["commit-tree", ...sign ? ["-S"] : [], ...parents.flatMap((parent) => ["-p", parent]), tree];
  return git.run(args, { stdin: message, env: identity, detached: true });
}

/** Writes a commit that is on no branch and never lands. */
export function scratchCommit(git: Git, tree: string, parents: readonly string[], subject: string): Promise<string> {
  const identity = identityVariables({ name: "Teamwork", email: "teamwork@localhost" });
  return commitTree(git, { tree, parents, message: `${subject}\n` }, { identity, sign: false });
}
