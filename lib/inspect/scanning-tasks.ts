import { findLane, laneOf } from "../engine/roster.ts";
import type { Draft, State } from "../engine/state.ts";
import { addTask } from "../engine/task-add.ts";
import { changeTask, OPEN, TASKS } from "../engine/task.ts";
import { collapse, cut, LIMITS } from "../engine/text.ts";
import type { Alert } from "./scanning-alerts.ts";

/** Files and folders with their owners. The first match wins. */
const ROUTES = [
  ["security-auditor", "scripts/privacy_scan.py", "docs/Team/AuditReport.md"],
  ["developer", "src/", "scripts/", "tests/"],
  ["release-engineer", ".github/", "docs/Team/Release.md"],
  ["architect", "docs/Team/Architecture.md"],
  ["technical-writer", "docs/"],
  ["ceo", "roles/", "references/", "templates/"],
  ["designer", "README.md", "assets/"],
];

/** An alert with the role that owns its file, and the role that does that role's work in this team. */
export interface RoutedAlert extends Alert {
  owner: string;
  role: string;
}

/** Routes an alert. Without a team, the owner is the role. */
export function routeAlert(state: State | undefined, alert: Alert): RoutedAlert {
  const covers = (place: string): boolean =>
    place.endsWith("/") ? !!alert.path?.startsWith(place) : alert.path === place;
  const owner = ROUTES.find(([, ...places]) => places.some(covers))?.[0] ?? "release-engineer";
  const lane = state && [owner, "ceo", "developer"].map((role) => findLane(state, role)).find(Boolean);
  return { ...alert, owner, role: lane ?? owner };
}

/** Files one task for each rule and file, unless its queue has it already. */
export function fileAlerts(
  draft: Draft,
  alerts: readonly RoutedAlert[],
  command: string,
): { ref: string; title: string; added: boolean }[] {
  const titleOf = ({ rule, path }: Alert): string =>
    cut(collapse(`Code scanning: ${rule} in ${path ?? "the repository"}`), LIMITS.line / 2);
  return [...Map.groupBy(alerts, titleOf)].map(([title, group]) => {
    const role = laneOf(draft, group[0].role);
    const priority = group.some((alert) => alert.blocking) ? "P0" : "P2";
    const numbers = group.map((alert) => `#${alert.number}`);
    // A closed task stands for the alerts that it named. A new alert in that file is a new defect.
    const twin = draft.list(TASKS, { role, title }).find((task) =>
      OPEN.includes(task.status) || numbers.every((number) => task.shared.split(",").includes(number))
    );
    if (twin && OPEN.includes(twin.status) && priority === "P0" && twin.priority !== "P0") {
      changeTask(draft, twin, { action: "task.status", detail: `${twin.status} [P0] ${title}` }, { priority });
    }
    const { ref } = twin ?? addTask(draft, {
      role,
      title,
      priority,
      tags: ["security", "code-scanning"],
      shared: numbers.join(","),
      body: group.map(({ number, severity, line, description }) =>
        `#${number} [${severity}] line ${line ?? "unknown"}: ${cut(collapse(description), 300)}`
      ).join("\n"),
      evidence: [{ kind: "attested", by: draft.actor.name, text: `open alerts ${numbers.join(", ")}: ${command}` }],
    });
    return { ref, title, added: !twin };
  });
}
