import { bounded } from "../../engine/bounds.ts";
import { describeEvidence } from "../../engine/evidence.ts";
import { reviewHolder } from "../../engine/review-claim.ts";
import { laneOf } from "../../engine/roster.ts";
import type { State } from "../../engine/state.ts";
import { awaitsVerdict, submittedCommit, type Task, TASKS } from "../../engine/task.ts";
import { clip, collapse } from "../../engine/text.ts";
import { type Lines, omittedNote, paint } from "../_core/lines.ts";

/** A task that awaits a verdict. */
export interface Waiting extends Pick<Task, "ref" | "id" | "role" | "title" | "priority" | "authors" | "pr" | "flags"> {
  commit: string | null;
  reviewer: string | null;
  note: string;
  evidence: string[];
  findings: string;
}

/** What awaits a verdict, best first. Long text is clipped unless `full`. */
export function reviewQueue(
  state: State,
  { agent, full, limit }: { agent?: string; full: boolean; limit: number },
): { queue: Waiting[]; omitted: number } {
  const role = agent === undefined ? undefined : laneOf(state, agent);
  const all = state.list(TASKS, { role, status: "review", order: "priority" }).filter(awaitsVerdict);
  const shown = (text: string): string => full ? collapse(text) : clip(collapse(text));
  const [first, omitted] = bounded(all, limit);
  const queue = first.map((task): Waiting => {
    const { ref, id, role, title, priority, authors, pr, flags, selfcheck } = task;
    return {
      ...{ ref, id, role, title, priority, authors, pr, flags },
      commit: submittedCommit(task),
      reviewer: reviewHolder(task, state.now),
      note: shown(selfcheck?.note ?? ""),
      evidence: [...selfcheck?.evidence ?? [], ...task.evidence.slice(full ? 0 : -3)].map(describeEvidence).map(shown),
      findings: shown(task.findings.join("; ")),
    };
  });
  return { queue, omitted };
}

/** The review queue as text. */
export function queueLines({ queue, omitted }: { queue: Waiting[]; omitted: number }): Lines {
  return [
    queue.length === 0 && "nothing awaits review",
    ...queue.flatMap(({ ref, priority, title, authors, pr, commit, reviewer, note, evidence, flags, findings }) => [
      `${paint("bold", ref)} [${priority}] ${title}`,
      "  " +
      [`by ${authors.join(", ")}`, pr, commit?.slice(0, 7), reviewer && `claimed by ${reviewer}`].filter(Boolean).join(
        "; ",
      ),
      `  self-check: ${note}`,
      ...evidence.map((line) => `  ${line}`),
      ...flags.slice(0, 20).map((flag) => paint("yellow", `  flagged: ${flag}`)),
      findings !== "" && `  earlier findings: ${findings}`,
    ]),
    omittedNote(omitted),
  ];
}
