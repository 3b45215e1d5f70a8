import { type Decision, DECISIONS } from "../../engine/decision.ts";
import { type Dispute, DISPUTES } from "../../engine/dispute.ts";
import { RED_LINES, type RedLine } from "../../engine/red-line.ts";
import { TEAM_SKILLS, type TeamSkill } from "../../engine/team-skill.ts";
import { type Field, grammarOf } from "./markdown.ts";
import { day, fieldsOf, type View } from "./view.ts";

export const DISPUTES_VIEW: View<Dispute> = {
  file: "Disputes.md",
  title: "Disputes",
  command: "dispute list",
  codec: {
    kind: DISPUTES,
    grammar: grammarOf("D-\\d+", "lists"),
    recordId: ({ id }) => id,
    section: (dispute) => ({
      id: dispute.id,
      label: dispute.title,
      fields: fieldsOf({
        status: dispute.status,
        raised_by: dispute.agent,
        against: dispute.against,
        task: dispute.task,
        round: dispute.round,
        escalated: dispute.escalated ? "yes" : "no",
        created: day(dispute.created),
        updated: day(dispute.updated),
        position: dispute.position,
        evidence: dispute.evidence,
      }),
      parts: [
        ["rounds", dispute.rounds.map(({ number, by, at, text }) => `r${number} ${by} ${day(at)}: ${text}`)],
        ["ruling", [`signed: ${dispute.signed.join(", ")}`, `decision: ${dispute.ruling}`]],
      ],
    }),
  },
};

export const SKILLS_VIEW: View<TeamSkill> = {
  file: "Skills.md",
  title: "Skills",
  command: "skill list",
  codec: {
    kind: TEAM_SKILLS,
    grammar: grammarOf("S-\\d+", "lists"),
    recordId: ({ id }) => id,
    section: (skill) => ({
      id: skill.id,
      label: skill.key,
      fields: fieldsOf({
        name: skill.key,
        status: skill.status,
        owner_role: skill.role,
        created_by: skill.agent,
        path: skill.path,
        created: day(skill.created),
        updated: day(skill.updated),
        shared_with: skill.sharedWith.join(", "),
        description: skill.description,
      }).concat(skill.notes.map((note): Field => ["note", note])),
    }),
  },
};

export const RED_LINES_VIEW: View<RedLine> = {
  file: "Global/RedLines.md",
  title: "Red lines",
  command: "redline list",
  codec: {
    kind: RED_LINES,
    grammar: { heading: /^(RL-[^·]*)·?\s*(.*)$/, layout: "prose" },
    recordId: ({ id }) => id,
    section: (line) => ({
      id: line.status === "closed" ? `${line.id} [closed by ${line.closedBy}]` : line.id,
      label: line.agent,
      fields: fieldsOf({
        "date": day(line.created),
        "status": line.authorized || "refused",
        "reported by": `${line.agent} (${line.role})`,
        "attempted action": line.action,
        "why it is a red line": line.why,
        "safe alternative": line.alternative || "-",
        "user authorization": line.authorized || "none",
        "closed because": line.reason,
      }),
    }),
  },
};

export const DECISIONS_VIEW: View<Decision> = {
  file: "Decisions.md",
  title: "Decisions",
  command: "decision list",
  codec: {
    kind: DECISIONS,
    grammar: { heading: /^(D-\S+|)\s*[-·:]?\s*(.*)$/, separator: " - ", layout: "prose" },
    recordId: ({ id }) => id,
    section: (decision) => ({
      id: decision.id,
      label: decision.title,
      fields: fieldsOf({
        "date": day(decision.created),
        "kind": decision.kind,
        "status": decision.status,
        "deciders": decision.deciders || `${decision.agent} (${decision.role})`,
        "decided by": decision.agent,
        "task": decision.task,
        "context": decision.context,
        "options considered": decision.options,
        "decision": decision.decision,
        "why": decision.why,
        "evidence": decision.evidence,
        "falsified by": decision.falsify,
        "consequences": decision.consequences,
      }).map(([name, value]) => [name, value || "-"]),
    }),
  },
};
