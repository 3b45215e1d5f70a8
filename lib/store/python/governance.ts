import { DECISIONS, NEW_DECISION } from "../../engine/decision.ts";
import { NEW_DISPUTE, type Round } from "../../engine/dispute.ts";
import { freeId } from "../../engine/free-id.ts";
import { slug } from "../../engine/names.ts";
import { NEW_RED_LINE, RED_LINES } from "../../engine/red-line.ts";
import { ROLES } from "../../engine/roster.ts";
import type { Draft, State } from "../../engine/state.ts";
import { DECISIONS_VIEW, DISPUTES_VIEW, RED_LINES_VIEW, SKILLS_VIEW } from "../views/governance.ts";
import { agentNamed, roleNamed } from "./roster.ts";
import { recordImport, renumbered, type Source, sourcesIn, timeOf } from "./source.ts";
import { taskNamed } from "./tasks.ts";
import type { Workspace } from "./workspace.ts";

function roundsOf(state: State, source: Source): Round[] {
  let number = 0;
  return source.part("rounds").map((item) => {
    const [, digits, by = "unknown", at = "", text = item] = /^r(\d{1,9}) (\S+) (\S+): ?(.*)$/.exec(item) ?? [];
    number = Number(digits ?? number);
    return { number, by: agentNamed(state, by)!, at: timeOf(at, state.now), text };
  });
}

/** Records the disputes. */
export function importDisputes(draft: Draft, { files }: Workspace): void {
  const { file, codec } = DISPUTES_VIEW;
  const roles = draft.list(ROLES).map(({ name }) => name);
  for (const source of renumbered(sourcesIn(file, files.get(file), codec.grammar))) {
    const ruled = (name: string): string =>
      source.part("ruling").findLast((item) => item.startsWith(`${name}:`))?.slice(name.length + 1).trim() ?? "";
    const rounds = roundsOf(draft, source);
    const escalated = source.isYes("escalated");
    recordImport(draft, codec, source, {
      ...NEW_DISPUTE,
      id: source.id,
      status: source.choice("status", ["escalated", "resolved"]) ?? (escalated ? "escalated" : "open"),
      title: source.section.label || "dispute",
      agent: agentNamed(draft, source.text("raised_by"))!,
      against: agentNamed(draft, source.text("against"))!,
      task: taskNamed(draft, source.optional("task"), roles),
      position: source.text("position"),
      evidence: source.text("evidence"),
      round: rounds.reduce((highest, { number }) => Math.max(highest, number), source.integer("round")),
      rounds,
      escalated,
      signed: ruled("signed").split(/[,\s]+/).filter(Boolean),
      ruling: ruled("decision"),
      created: source.time("created", draft.now),
      updated: source.time("updated", draft.now),
    });
  }
}

/** Records the skills. Their files are in the project, and stay as they are. */
export function importSkills(draft: Draft, { files }: Workspace): void {
  const { file, codec } = SKILLS_VIEW;
  for (const source of renumbered(sourcesIn(file, files.get(file), codec.grammar))) {
    recordImport(draft, codec, source, {
      id: source.id,
      key: source.text("name") || source.section.label || source.id,
      status: source.choice("status", ["shared"]) ?? "draft",
      role: roleNamed(draft, source.optional("owner_role") ?? "developer"),
      agent: agentNamed(draft, source.text("created_by"))!,
      path: source.text("path"),
      description: source.text("description"),
      sharedWith: source.list("shared_with").map((name) => agentNamed(draft, name)!),
      notes: source.section.fields.filter(([name]) => name === "note").map(([, note]) => note),
      created: source.time("created", draft.now),
      updated: source.time("updated", draft.now),
    });
  }
}

/** Who acted, from a name as typed or from `agent (role)`. */
function actorIn(state: State, text: string): { agent: string; role: string } {
  const [, name, role] = /^(.*?)(?: \(([^()]*)\))?$/s.exec(text || "unknown")!;
  return { agent: agentNamed(state, name)!, role: roleNamed(state, role || name) };
}

/** Records the red lines. Those of one day shared an id, and are now numbered. */
export function importRedLines(draft: Draft, { files }: Workspace): void {
  const { file, codec } = RED_LINES_VIEW;
  for (const source of sourcesIn(file, files.get(file), codec.grammar)) {
    const heading = `${source.id} ${source.section.label}`;
    if (source.id.includes("<")) continue;
    const closedBy = /\[closed by ([^\]]*)/.exec(heading)?.[1] ?? null;
    source.id = freeId(draft, RED_LINES, source.id.split(/[\s[\p{Cc}]/u)[0]);
    recordImport(draft, codec, source, {
      ...NEW_RED_LINE,
      ...actorIn(draft, source.text("reported by", source.section.label)),
      id: source.id,
      status: closedBy === null ? "open" : "closed",
      action: source.text("attempted action"),
      why: source.text("why it is a red line"),
      alternative: source.optional("safe alternative") ?? "",
      authorized: source.text("status") === "refused" ? "" : source.text("status"),
      closedBy: agentNamed(draft, closedBy),
      created: source.time("date", draft.now),
    });
  }
}

/** The template's sample has a `<placeholder>` for a title. A real entry may have `<` in its own, but has a dated id. */
function isDecision({ id, section }: Source): boolean {
  return /^D-\d{8}-/.test(id) || !(section.label.includes("<") || (id === "" && /^sources/i.test(section.label)));
}

/** Records the decisions. */
export function importDecisions(draft: Draft, { files, decisions }: Workspace): void {
  const { file, codec } = DECISIONS_VIEW;
  const sources = [
    ...sourcesIn(`docs/Team/${file}`, decisions, codec.grammar),
    ...sourcesIn(file, files.get(file), codec.grammar),
  ];
  const roles = draft.list(ROLES).map(({ name }) => name);
  for (const source of sources.filter(isDecision)) {
    const text = (name: string): string => source.optional(name) ?? "";
    source.id = freeId(draft, DECISIONS, source.id || `D-${slug(source.section.label)}`);
    recordImport(draft, codec, source, {
      ...NEW_DECISION,
      ...actorIn(draft, text("decided by") || text("deciders")),
      id: source.id,
      kind: text("kind") || "technical",
      status: text("status") || "accepted",
      title: source.section.label,
      deciders: text("deciders"),
      task: taskNamed(draft, source.optional("task"), roles),
      context: text("context"),
      options: text("options considered"),
      decision: text("decision") || source.section.body,
      why: text("why"),
      evidence: text("evidence"),
      falsify: text("falsified by"),
      consequences: text("consequences"),
      created: source.time("date", draft.now),
    });
  }
}
