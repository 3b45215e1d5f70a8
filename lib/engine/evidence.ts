import { collapse } from "./text.ts";

/** A file that backs a claim. The path is relative to the project. */
export interface Artifact {
  path: string;
  sha256: string;
  bytes: number;
}

/** A command that the engine ran itself. Only `pass` is a pass. */
export interface Executed {
  kind: "executed";
  command: string;
  /** Empty where the command ran outside a commit. */
  commit: string;
  tree: string;
  outcome: "pass" | "fail" | "timeout" | "unrunnable";
  exitCode: number | null;
  durationMs: number;
  /** It was red before it was green. */
  flaky: boolean;
  output: Artifact;
}

/** Someone's word. */
export interface Attested {
  kind: "attested";
  by: string;
  text: string;
  rev?: string;
  baseline?: string;
  replay?: string;
  artifacts?: Artifact[];
}

export type Evidence = Executed | Attested;

/** Text that always begins with which kind of evidence it is. */
export function describeEvidence(evidence: Evidence): string {
  if (evidence.kind === "attested") return `attested by ${evidence.by}: ${evidence.text}`;
  const { command, commit, outcome, exitCode, durationMs, flaky } = evidence;
  const result = outcome === "fail" ? `fail (exit ${exitCode})` : flaky ? `${outcome} (flaky)` : outcome;
  const steps = command.trim().replaceAll("\n", "; ");
  return `executed${commit && ` at ${commit.slice(0, 7)}`}: ${steps} -> ${result} in ${durationMs} ms`;
}

/** One line for each piece, so that no word of an agent can pass for another piece. */
export function listEvidence(evidence: readonly Evidence[] = []): string {
  return evidence.map((piece) => collapse(describeEvidence(piece))).join("\n");
}

/** The end of a ledger line that binds these files to it. */
export function artifactSuffix(artifacts: readonly Artifact[] = []): string {
  const refs = artifacts.map(({ path, sha256, bytes }) => `${path}:${sha256.slice(0, 16)}:${bytes}`);
  return refs.length > 0 ? ` | artifacts: ${refs.join(", ")}` : "";
}
