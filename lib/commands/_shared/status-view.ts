import { plural } from "../../engine/text.ts";
import type { Need } from "../../supervisor/needs.ts";
import type { AgentStatus, TeamStatus } from "../../supervisor/status.ts";
import { type Line, type Lines, omittedNote, paint, paintState } from "../_core/lines.ts";
import { describeTotal, elapsed } from "./figures.ts";

const BAR_WIDTH = 20;
const MOST_AGENTS = 12;

function agentRow(
  { name, harness, device, state, job, task, activity, started, ended, retryAt }: AgentStatus,
  now: string,
): Line {
  const doing = retryAt && retryAt > now ? `retry in ${elapsed(now, retryAt)}: ${activity}` : activity;
  return [
    `  ${name}`,
    paint("dim", `${harness ?? "-"}${device ? ` on ${device}` : ""}`),
    paintState(state),
    [job, task].filter(Boolean).join(" "),
    started ? elapsed(started, ended ?? now) : "",
    paint("dim", doing),
  ];
}

function progress({ counts, runs, unpriced, spend }: TeamStatus): string {
  const total = Object.values(counts).reduce((sum, count) => sum + count) - counts.dropped;
  const filled = total && Math.floor(BAR_WIDTH * counts.done / total);
  const bar = paint("green", "█".repeat(filled)) + paint("dim", "░".repeat(BAR_WIDTH - filled));
  const spent = runs > 0 ? `, ${describeTotal({ runs, unpriced, spend })}` : "";
  return `${bar} ${counts.done} of ${plural(total, "task")} done${spent}`;
}

/** The agents worth a row, by role, and how many are left out. In a large team, those at rest make way. */
function agentsToShow({ agents, runs }: TeamStatus): [AgentStatus[], number] {
  const known = agents.filter(({ run, harness }) => run !== null || (harness !== null && runs === 0));
  const shown = known.length > MOST_AGENTS
    ? known.filter(({ state }) => state !== "completed" && state !== "idle")
    : known;
  return [[...Map.groupBy(shown, ({ role }) => role).values()].flat(), known.length - shown.length];
}

/** A team's status: what needs a person, then the agents, then the open tasks. */
export function statusLines(status: TeamStatus): Lines {
  const { team, goal, supervised, needs, tasks, omitted, now } = status;
  const [agents, resting] = agentsToShow(status);
  const heading = (title: string, count: number): Lines => count > 0 ? ["", paint("bold", title)] : [];
  return [
    `${paint("bold", team)}${goal && `: ${goal}`} ${paint("dim", supervised ? "(running)" : "(not running)")}`,
    progress(status),
    ...heading("Needs you", needs.length),
    ...needs.flatMap(needLines),
    omittedNote(omitted.needs),
    ...heading("Agents", agents.length + resting),
    ...agents.map((agent) => agentRow(agent, now)),
    resting > 0 && paint("dim", `  ... and ${resting} more with nothing to do`),
    ...heading("Open tasks", tasks.length),
    ...tasks.map(({ ref, status, claimedBy, title, waitsFor }) => [
      `  ${ref}`,
      paintState(status),
      claimedBy ?? "-",
      title + (status === "todo" && waitsFor.length > 0 ? paint("dim", ` (after ${waitsFor.join(", ")})`) : ""),
    ]),
    omittedNote(omitted.tasks),
  ];
}

/** What waits for a person, above the command that deals with it. */
export function needLines({ kind, subject, message, command }: Need): Lines {
  return [`  ${paint("yellow", kind)} ${subject}: ${message}`, `    ${paint("dim", command)}`];
}
