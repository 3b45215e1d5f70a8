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

function joinLines(text: string, separator: string): string {
  return text.split(/[\n\r\u2028\u2029]/).map((line) => line.trim()).filter(Boolean).join(separator);
}

/** One line that always says which kind of evidence it is. */
export function describeEvidence(evidence: Evidence): string {
  if (evidence.kind === "attested") return `attested by ${evidence.by}: ${joinLines(evidence.text, " ")}`;
  const { command, commit, outcome, exitCode, durationMs, flaky } = evidence;
  const result = outcome === "fail" ? `fail (exit ${exitCode})` : flaky ? `${outcome} (flaky)` : outcome;
  return `executed${commit && ` at ${commit.slice(0, 7)}`}: ${
    joinLines(command, "; ")
  } -> ${result} in ${durationMs} ms`;
}

/** The end of a ledger line that binds these files to it. */
export function artifactSuffix(artifacts: readonly Artifact[] = []): string {
  const refs = artifacts.map(({ path, sha256, bytes }) => `${path}:${sha256.slice(0, 16)}:${bytes}`);
  return refs.length > 0 ? ` | artifacts: ${refs.join(", ")}` : "";
}
