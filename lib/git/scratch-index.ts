import { removeTree } from "../platform/file-tree.ts";
import { configured } from "./configured.ts";
import { Git, type GitOptions, type GitResult } from "./git.ts";

class IndexGit extends Git {
  constructor({ cwd, env }: Git, readonly index: string) {
    super(cwd, env);
  }

  override attempt(args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
    return super.attempt(args, { ...options, env: { ...options.env, GIT_INDEX_FILE: this.index } });
  }
}

/** Runs `action` with a git whose index starts as `commit` and is thrown away afterwards. */
export async function withScratchIndex<T>(git: Git, commit: string, action: (git: Git) => Promise<T>): Promise<T> {
  const folder = Deno.makeTempDirSync({ prefix: "teamwork-index-" });
  // A split index would leave its shared part in the repository.
  const scratch = new IndexGit(configured(git, { "core.splitIndex": "false" }), `${folder}/index`);
  try {
    await scratch.run(["read-tree", commit]);
    return await action(scratch);
  } finally {
    removeTree(folder);
  }
}
