import { plural } from "../../engine/text.ts";
import { type Lines, paint, paintState } from "../_core/lines.ts";
import type { DemoResult } from "./show.ts";

/** The demo's closing report. */
export function demoLines({ project, tasks, runs, stop, reasons, ledger, durationMs }: DemoResult): Lines {
  return [
    "",
    ...tasks.map(({ ref, title, status, attempts, landed }) => [
      ref,
      paintState(status),
      paint("dim", landed?.slice(0, 7) ?? "-"),
      title + (attempts > 0 ? paint("yellow", ` (sent back ${plural(attempts, "time")})`) : ""),
    ]),
    "",
    stop ? `${paintState("STOP")}: every task landed and every criterion was run on main.` : paintState("CONTINUE"),
    ...reasons.map((reason) => `- ${reason}`),
    `Ledger ${ledger.ok ? "verified" : "BROKEN"}: ${ledger.records} records. ` +
    `${runs} scripted runs in ${(durationMs / 1000).toFixed(1)} s.`,
    `Look around with git log, or with teamwork ui, in ${project}`,
  ];
}
