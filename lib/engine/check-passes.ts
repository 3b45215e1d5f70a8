import { describeEvidence, type Executed } from "./evidence.ts";
import { type Draft, type Kind, kind, put, remove } from "./state.ts";

/** The passes that may be reused. A record's id is a hash of the tree, the command and how the worktree was set up. */
export const PASSES: Kind<Executed> = kind<Executed>("pass", { kind: "executed", flaky: false });

/**
 * Records a check's result. A pass may then be reused; anything else withdraws an earlier pass.
 * `reds` are the runs that were retried, and `id` is `null` for a check that ran outside a commit.
 */
export function recordCheck(draft: Draft, id: string | null, executed: Executed, reds: readonly Executed[]): void {
  const entry = { target: executed.tree.slice(0, 12) || "folder", rev: executed.commit };
  if (executed.flaky) {
    const detail = `red at first, see ${reds.map(({ output }) => output.path).join(", ")}: ${executed.command}`;
    draft.record({ ...entry, action: "check.flaky", detail });
  }
  if (id === null) return;
  const outcome = { ...entry, action: `check.${executed.outcome}`, detail: describeEvidence(executed) };
  if (executed.outcome === "pass") draft.record(outcome, put(PASSES, id, executed));
  else if (draft.get(PASSES, id)) draft.record(outcome, remove(PASSES, id));
}
