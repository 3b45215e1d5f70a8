import { privatePath } from "./private-paths.ts";
import { type Certainty, judgeAssignment, judgePassword, judgeToken } from "./secret-shape.ts";

export const SEVERITIES = ["critical", "high", "medium"] as const;
export type Severity = (typeof SEVERITIES)[number];

/**
 * One kind of private text. Every quantifier in a pattern has a bound, which keeps a scan linear on any line.
 * The group `value`, or else the whole match, is the private part.
 */
export interface Rule {
  name: string;
  /** A match that is `unsure` is `medium` instead. */
  severity: Severity;
  pattern: RegExp;
  judge(match: RegExpExecArray, path: string): Certainty;
}

/** A rule's match. It holds the secret itself, so it must never be printed or stored. */
export interface Hit {
  rule: string;
  severity: Severity;
  index: number;
  value: string;
}

const TOKEN_PREFIXES = [
  /sk-[\w-]{16,400}/,
  /(?:gh[pousr]_|gsk_|[sr]k_live_|pplx-)[A-Za-z0-9]{20,400}/,
  /(?:github_pat_|AIza|wandb_|xai-|glpat-)[\w-]{20,400}/,
  /(?:npm_|hf_)[A-Za-z0-9]{30,400}/,
  /xox[baprs]-[A-Za-z0-9-]{10,400}/,
  /A[KS]IA[A-Z0-9]{16}(?![\w+/])/,
  /SG\.[\w-]{16,100}\.[\w-]{16,100}/,
].map((pattern) => pattern.source).join("|");

const SECRET_WORD =
  "(?:secret|token|passw(?:or)?d|credential|(?:api|access|private|auth)[_-]?key)(?<suffix>[\\w-]{0,40})";

function judgeAssigned({ groups }: RegExpExecArray, path: string): Certainty {
  return judgeAssignment(path, { suffix: groups!.suffix, quoted: groups!.quote !== "", value: groups!.value });
}

/** The rules that find credentials. */
export const SECRET_RULES: readonly Rule[] = [
  {
    name: "private-key",
    severity: "critical",
    // Code that only names the header has no key after it.
    pattern:
      /---- ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)? ?-{4,5}(?<body>(?:(?:[\s"'`+,]|\\[rn]){1,40}[A-Z][\w-]{1,20}: [^\n\\]{1,100}){0,3}(?:[\s"'`+,]|\\[rn]){0,40}[A-Za-z0-9+/]{20,100})?/g,
    judge: ({ groups }) => groups!.body ? "sure" : "unsure",
  },
  {
    name: "api-token",
    severity: "critical",
    pattern: new RegExp(`(?:(?<![\\w+-])|(?<=\\\\[nrt]))(?:${TOKEN_PREFIXES})`, "g"),
    judge: ([token], path) =>
      /^sk-(?!ant-api|proj-)/.test(token) && token.length < 32 && judgePassword(path, token) !== "sure"
        ? judgeToken(token.slice(3)) === "no" ? "no" : "unsure"
        : judgeToken(token.replace(/^[A-Za-z]{2,6}[-_]/, "")),
  },
  {
    name: "api-token",
    severity: "critical",
    pattern: /Bearer {1,4}(?<value>[\w.~+/-]{16,1000}={0,2})/g,
    judge: ({ groups }, path) => judgePassword(path, groups!.value),
  },
  {
    name: "json-secret",
    severity: "critical",
    pattern: new RegExp(`${SECRET_WORD}"\\s{0,80}:\\s{0,80}(?<quote>")(?<value>[^\\s"]{8,400})"`, "gi"),
    judge: judgeAssigned,
  },
  {
    name: "env-secret",
    severity: "critical",
    pattern: new RegExp(
      `${SECRET_WORD}(?:["']\\]|'|: ?str(?:ing)?)?[ \\t]{0,40}(?::=|=>|[:=])[ \\t]{0,40}(?<quote>["'\`]?)` +
        `(?<value>[^\\s"'\`,;=][^\\s"'\`,;]{7,400})\\k<quote>`,
      "gi",
    ),
    judge: judgeAssigned,
  },
  {
    name: "url-password",
    severity: "critical",
    pattern: /:\/\/[\w.%+-]{0,64}:(?<value>[^\s"'`/@]{8,200})@[\w-]/g,
    judge: ({ groups }, path) => judgePassword(path, groups!.value),
  },
];

/** Applies rules to a text. Where matches overlap, the more severe one stands, then the earlier rule. */
export function findHits(rules: readonly Rule[], path: string, text: string): Hit[] {
  const hits: Hit[] = [];
  for (const { name, severity, pattern, judge } of rules) {
    for (const match of text.matchAll(pattern)) {
      const certainty = judge(match, path);
      if (certainty === "no") continue;
      const value = match.groups?.value ?? match[0];
      const index = match.index + match[0].lastIndexOf(value);
      hits.push({ rule: name, severity: certainty === "sure" ? severity : "medium", index, value });
    }
  }
  if (hits.length < 2) return hits;
  const taken = new Uint8Array(text.length);
  return hits.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity))
    .filter(({ index, value }) => {
      const span = taken.subarray(index, index + value.length);
      return !span.includes(1) && span.fill(1);
    })
    .sort((a, b) => a.index - b.index);
}

/** Turns offsets, which must not decrease, into line numbers in one pass over the text. */
export function lineCounter(text: string, firstLine = 1): (index: number) => number {
  let line = firstLine;
  let lineEnd = text.indexOf("\n");
  return (index) => {
    for (; lineEnd !== -1 && lineEnd < index; lineEnd = text.indexOf("\n", lineEnd + 1)) line++;
    return line;
  };
}

/** What must not land: the critical findings in a file's text. Line 0 is the path itself. No secret is returned. */
export function criticalSecrets(path: string, text: string): { rule: string; line: number }[] {
  const lineAt = lineCounter(text);
  const byPath = privatePath(path);
  const inText = findHits(SECRET_RULES, path, text).filter((hit) => hit.severity === "critical")
    .map(({ rule, index }) => ({ rule, line: lineAt(index) }));
  return byPath?.severity === "critical" ? [{ rule: byPath.rule, line: 0 }, ...inText] : inText;
}
