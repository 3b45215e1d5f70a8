import { describeEvidence } from "./evidence.ts";
import { type Change, type Draft, type Kind, kind, put, type State } from "./state.ts";
import type { Judgement, Task } from "./task.ts";
import { collapse } from "./text.ts";

/** A result that was accepted, with its evidence as it stood. */
export interface ArchiveEntry {
  id: string;
  /** `pending` until `Archive.md` has it. */
  status: "pending" | "filed";
  task: string;
  role: string;
  title: string;
  priority: string;
  date: string;
  authors: string[];
  reviewer: string;
  shared: string;
  area: string;
  selfcheck: string;
  authorEvidence: string;
  reviewerEvidence: string;
  findings: string;
  branch: string | null;
  mergeCommit: string | null;
}

export const ARCHIVE: Kind<ArchiveEntry> = kind<ArchiveEntry>("archive", { shared: "", area: "", findings: "" });

function evidenceOf(judgement: Judgement | null): string[] {
  return judgement?.evidence.map(describeEvidence) ?? [];
}

/** What the archive says of a task. */
export function archiveEntry(state: State, task: Task): Omit<ArchiveEntry, "id" | "status"> {
  const { ref, role, title, priority, authors, shared, area, branch, mergeCommit } = task;
  return {
    task: ref,
    role,
    title,
    priority,
    date: state.now.slice(0, 10),
    authors,
    reviewer: task.verdict?.by ?? "",
    shared,
    area,
    selfcheck: task.selfcheck?.note ?? "",
    authorEvidence: [...evidenceOf(task.selfcheck), ...task.evidence.map(describeEvidence)].join("; "),
    reviewerEvidence: evidenceOf(task.verdict).join("; "),
    findings: task.findings.join("; "),
    branch,
    mergeCommit,
  };
}

/** The change that adds a task to the archive. */
export function archiveTask(draft: Draft, task: Task, status: ArchiveEntry["status"]): Change {
  const id = draft.nextId(ARCHIVE, "A");
  return put(ARCHIVE, id, { id, status, ...archiveEntry(draft, task) });
}

/** How free text is shown in an entry. */
export interface ArchiveStyle {
  title(text: string): string;
  text(text: string): string;
}

/** An entry's heading, and then its list. */
export function archiveLines(entry: Omit<ArchiveEntry, "id" | "status">, style: ArchiveStyle): string[] {
  const free = (text: string): string => collapse(text) === "" ? "-" : style.text(collapse(text));
  return [
    `## ${entry.task.slice(entry.role.length + 1)} · ${style.title(entry.title)} (${entry.role})`,
    `- date: ${entry.date}`,
    `- priority: ${entry.priority}`,
    `- owner: ${entry.role} role (work by: ${entry.authors.join(", ") || entry.role})`,
    `- reviewer: ${entry.reviewer || "-"}`,
    `- task / issue: ${free(entry.shared)}`,
    `- area: ${free(entry.area)}`,
    `- self-check: ${free(entry.selfcheck)}`,
    `- author evidence: ${free(entry.authorEvidence)}`,
    `- reviewer evidence: ${free(entry.reviewerEvidence)}`,
    `- findings history: ${free(entry.findings)}`,
    `- branch / merge: ${entry.branch ?? "-"} / ${entry.mergeCommit?.slice(0, 7) ?? "-"}`,
  ];
}
