import type { TaskSummary } from "../../engine/task.ts";
import { type Line, paint, paintState } from "../_core/lines.ts";

/** A task as one table row. */
export function taskRow({ ref, priority, status, claimedBy, title }: TaskSummary): Line {
  return [paint("bold", ref), priority, paintState(status), claimedBy ?? "-", title];
}
