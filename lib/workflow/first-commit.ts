import { commitIdentity, identityVariables } from "../engine/commit-identity.ts";
import type { Git } from "../git/git.ts";
import { criticalSecrets } from "../inspect/privacy-rules.ts";

const LARGEST_BYTES = 10_000_000;
const MESSAGE = "chore(repo): start the repository\n\nActing role: CEO\n";

/** A file that the first commit leaves out. */
export interface Withheld {
  path: string;
  reason: string;
}

function reasonToWithhold(folder: string, path: string): string | undefined {
  if (path.endsWith("/")) return "a repository of its own";
  try {
    const { isSymlink, size } = Deno.lstatSync(`${folder}/${path}`);
    if (size > LARGEST_BYTES) return "over 10 MB";
    const [secret] = criticalSecrets(path, isSymlink ? "" : Deno.readTextFileSync(`${folder}/${path}`));
    return secret && `a possible secret (${secret.rule})`;
  } catch {
    return "unreadable";
  }
}

/** Plumbing runs no hook and asks for no signing key, and the empty old value refuses a branch that exists by now. */
async function startBranch(git: Git, tree: string): Promise<void> {
  const env = identityVariables(commitIdentity("ceo", git.env));
  const commit = await git.run(["commit-tree", tree], { stdin: MESSAGE, env });
  await git.run(["update-ref", "HEAD", commit, ""], { env });
}

/** Starts the branch that is checked out with a commit of no files. The index and the files stay as they are. */
export async function commitNothing(git: Git): Promise<void> {
  await startBranch(git, await git.run(["mktree"], { stdin: "" }));
}

/** Starts the branch that is checked out with the folder's files, less the ignored ones and those it returns. */
export async function commitFolder(git: Git): Promise<Withheld[]> {
  const withheld: Withheld[] = [];
  let accepted = "";
  for (
    const path of await git.paths(["ls-files", "-z", "--others", "--exclude-standard"])
  ) {
    const reason = reasonToWithhold(git.cwd, path);
    if (reason) withheld.push({ path, reason });
    else accepted += `${path}\0`;
  }
  await git.run(["update-index", "--add", "-z", "--stdin"], { stdin: accepted });
  await startBranch(git, await git.run(["write-tree"]));
  return withheld;
}
