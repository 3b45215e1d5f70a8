/** @jsxImportSource preact */
import type { VNode } from "preact";
import { useMemo } from "preact/hooks";
import type { Diff, FileDiff } from "../parts/diff.ts";
import { Command, Empty, Omitted, Panel } from "./elements.tsx";
import { count, short } from "./format.ts";

const KINDS: Readonly<Record<string, string>> = { "+": "added", "-": "removed", "@": "hunk", "\\": "hunk" };

function Lines({ lines }: { lines: readonly string[] }): VNode {
  let [before, after] = [0, 0];
  const rows = lines.map((line, index) => {
    const hunk = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
    if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
    const kind = KINDS[line[0]];
    return (
      <div key={index} class={kind}>
        <i>{(!kind || kind === "removed") && before++}</i>
        <i>{(!kind || kind === "added") && after++}</i>
        <span>{line}</span>
      </div>
    );
  });
  return <div class="patch">{rows}</div>;
}

function Tally({ files }: { files: readonly FileDiff[] }): VNode {
  const sum = (side: "added" | "removed"): string => count(files.reduce((total, file) => total + file[side], 0));
  return (
    <span class="tally mono">
      <span class="tone-good">+{sum("added")}</span> <span class="tone-bad">−{sum("removed")}</span>
    </span>
  );
}

function Changes({ diff: { commit, range, files, omitted } }: { diff: Diff }): VNode {
  const whole = <Command line={`git diff ${range}`} />;
  return (
    <Panel
      title="Changes"
      aside={commit && (
        <>
          {omitted === 0 && <Tally files={files} />}
          <code>{short(commit)}</code>
        </>
      )}
    >
      {files.length === 0 && <Empty>Nothing is committed for this task.</Empty>}
      {files.map((file) => (
        <details key={file.path} class="file" open>
          <summary>
            <code>{file.path}</code>
            <span class="muted">{file.notes.join(", ").replace(" mode 100644", "")}</span>
            <Tally files={[file]} />
          </summary>
          <Lines lines={file.lines} />
          <Omitted total={file.omitted}>lines are left out or cut short. See them with {whole}</Omitted>
        </details>
      ))}
      <Omitted total={omitted}>more files are left out. See them with {whole}</Omitted>
    </Panel>
  );
}

/** A task's diff. It is long, so it is not drawn again for each line of an agent's output. */
export function DiffPanel({ diff }: { diff: Diff }): VNode {
  return useMemo(() => <Changes diff={diff} />, [diff]);
}
