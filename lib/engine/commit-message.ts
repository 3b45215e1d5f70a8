import { roleTitle } from "./roles.ts";
import { collapse, cut } from "./text.ts";

export const COMMIT_TYPES = [
  "feat",
  "fix",
  "test",
  "docs",
  "design",
  "research",
  "refactor",
  "perf",
  "build",
  "ci",
  "chore",
  "revert",
] as const;

/** The longest line that conventional commitlint accepts. */
const WIDTH = 100;

export interface CommitText {
  type: string;
  scope: string;
  subject: string;
  /** Labelled lines of the body. Empty ones are left out. */
  fields: Readonly<Record<string, string | null | undefined>>;
  role: string;
  trailers?: Readonly<Record<string, string>>;
}

function oneLine(text: string): string {
  return collapse(text.replace(/\p{Cc}/gu, " "));
}

/** Continuation lines are indented, so no text can pass for a label or a trailer. */
function labelled(label: string, text: string): string {
  const room = WIDTH - label.length - 2;
  const lines = oneLine(text).match(new RegExp(`\\S.{0,${room - 1}}(?= |$)|\\S{${room}}`, "g")) ?? [];
  return `${label}: ${lines.join("\n  ").toWellFormed()}`;
}

/** A title as a conventional subject: no capital first, and no full stop last. */
export function conventionalSubject(title: string): string {
  return cut(oneLine(title), 72).replace(/^\S+/, (word) => word.toLowerCase()).replace(/[. ]+$/, "") || "work";
}

/** A commit message in the team's fixed style. */
export function commitMessage({ type, scope, subject, fields, role, trailers = {} }: CommitText): string {
  const prefix = `${type}(${cut(oneLine(scope).replace(/[()]/g, ""), 40)}): `;
  const header = (prefix + cut(oneLine(subject), 72)).slice(0, WIDTH).toWellFormed().replace(/[. ]+$/, "");
  const body = Object.entries(fields).flatMap(([label, text]) => text?.trim() ? [labelled(label, text)] : []);
  const footer = Object.entries(trailers).map(([name, value]) => `${name}: ${oneLine(value)}`);
  const paragraphs = [header, body.join("\n"), `Acting role: ${roleTitle(role)}`, footer.join("\n")];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}
