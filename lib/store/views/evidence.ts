import { type Artifact, describeEvidence, type Evidence } from "../../engine/evidence.ts";

/** Evidence as one value, each piece saying whether it was executed or attested. */
export function evidenceText(evidence: readonly (Evidence | null)[] = []): string {
  return evidence.filter((piece) => piece !== null).map(describeEvidence).join("; ");
}

/** Artifacts as `path:hash:bytes`, joined by commas. */
export function artifactsText(artifacts: readonly Artifact[] = []): string {
  return artifacts.map(({ path, sha256, bytes }) => `${path}:${sha256.slice(0, 16)}:${bytes}`).join(", ");
}

/** The files that back some evidence. */
export function artifactsOf(evidence: readonly (Evidence | null)[] = []): Artifact[] {
  return evidence.flatMap((piece) => piece?.kind === "executed" ? [piece.output] : piece?.artifacts ?? []);
}
