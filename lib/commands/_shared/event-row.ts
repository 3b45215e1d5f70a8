import type { Event } from "../../engine/state.ts";
import { type Line, paint } from "../_core/lines.ts";

/** A ledger record as a table row. */
export function eventRow({ n, ts, actor, action, target, detail }: Event): Line {
  return [String(n), paint("dim", ts.replace(/\.\d+/, "")), actor, action, target, detail];
}
