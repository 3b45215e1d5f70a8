import type { Git } from "./git.ts";

const LOOKED_BACK = 1000;

/** The latest commit that the base once stood at and has dropped since, by a reset, amend or rebase, if `tip` has one. */
export async function droppedCommit(git: Git, base: string, tip: string): Promise<string | undefined> {
  const [former, own] = await Promise.all([
    git.ask(["rev-list", "--walk-reflogs", `--max-count=${LOOKED_BACK}`, `refs/heads/${base}`, "--"]),
    git.run(["rev-list", "--topo-order", tip, `^refs/heads/${base}`, "--"]),
  ]);
  const tips = new Set(former?.split("\n"));
  return own.split("\n").find((commit) => commit !== "" && tips.has(commit));
}

/** What the author of a branch that holds a dropped commit must do. */
export function describeDropped(base: string, dropped: string): string {
  return `${base} was rewritten, and the branch would bring back ${dropped.slice(0, 7)}, which it dropped. ` +
    `In the branch's checkout, run: git rebase --onto ${base} ${dropped.slice(0, 12)}`;
}
