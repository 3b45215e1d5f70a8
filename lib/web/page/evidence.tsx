/** @jsxImportSource preact */
import type { VNode } from "preact";
import type { Shown } from "../parts/evidence.ts";
import { State } from "./elements.tsx";
import { count, short } from "./format.ts";

/** One piece of evidence, which always says whether the engine ran it or someone vouched for it. */
export function Evidence({ evidence }: { evidence: Shown }): VNode {
  if (evidence.kind === "attested") {
    return (
      <div class="evidence">
        <p class="line">
          <span class="kind attested" title="Someone's word">attested</span>
          <span class="muted">by {evidence.by}</span>
        </p>
        <p class="prose">{evidence.text}</p>
        {evidence.artifacts?.map(({ path, sha256 }) => <p key={path} class="mono muted" title={sha256}>{path}</p>)}
      </div>
    );
  }
  const { command, commit, outcome, exitCode, durationMs, flaky, tail } = evidence;
  const label = outcome === "fail" ? `fail, exit ${exitCode}` : flaky ? `${outcome}, flaky` : outcome;
  return (
    <div class="evidence">
      <p class="line">
        <span class="kind" title="The engine ran it">executed</span>
        <State word={outcome} label={label} />
        <span class="muted">
          {commit && (
            <>
              at <code>{short(commit)}</code>
              {" "}
            </>
          )}in {count(durationMs)} ms
        </span>
      </p>
      <details open={outcome !== "pass"}>
        <summary>
          <code>{command}</code>
        </summary>
        <pre tabIndex={0}>{tail || "It printed nothing."}</pre>
      </details>
    </div>
  );
}
