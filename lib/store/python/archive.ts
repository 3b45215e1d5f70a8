import { ARCHIVE } from "../../engine/archive.ts";
import { describeEvidence } from "../../engine/evidence.ts";
import { type Draft, put } from "../../engine/state.ts";
import type { Grammar } from "../views/markdown.ts";
import { agentNamed, roleNamed } from "./roster.ts";
import { attested, paddedId, sourcesIn } from "./source.ts";
import type { Workspace } from "./workspace.ts";

// Every heading ends the entry before it, though only a task's starts one.
const GRAMMAR: Grammar = { heading: /^(T-\d+|)\s*[·:]?\s*(.*)$/, layout: "prose" };

function attestedText(by: string, text: string): string {
  return text && describeEvidence(attested(by || null, text));
}

/** Records the entries of `docs/Team/Archive.md` as filed: the file already has them, and stays as it is. */
export function importArchive(draft: Draft, { archive }: Workspace): void {
  for (const source of sourcesIn("docs/Team/Archive.md", archive, GRAMMAR)) {
    const [, title, queue] = /^(.*)\(([^()]+)\)$/.exec(source.section.label) ?? [];
    if (source.id === "" || !queue || queue.startsWith("<")) continue;
    const text = (name: string): string => source.optional(name) ?? "";
    const role = roleNamed(draft, queue);
    const author = agentNamed(draft, /work by: ([^()]*)/.exec(text("owner"))?.[1] ?? role)!;
    const reviewer = agentNamed(draft, text("reviewer"))!;
    const [, branch = "-", merge = ""] = /^(.*) \/ (.*)$/.exec(text("branch / merge").split("\n")[0]) ?? [];
    const id = draft.nextId(ARCHIVE, "A");
    const task = `${role}:${paddedId(source.id)}`;
    draft.record(
      { action: "import.archive", target: task, role },
      put(ARCHIVE, id, {
        id,
        status: "filed",
        task,
        role,
        title: title.trim(),
        priority: text("priority"),
        date: source.time("date", draft.now).slice(0, 10),
        authors: [author],
        reviewer,
        shared: text("task / issue"),
        area: text("area"),
        selfcheck: text("self-check"),
        authorEvidence: attestedText(author, text("author evidence")),
        reviewerEvidence: attestedText(reviewer, text("reviewer evidence")),
        findings: text("findings history"),
        branch: branch === "-" ? null : branch,
        mergeCommit: /^[0-9a-f]{4,}$/.test(merge) ? merge : null,
      }),
    );
  }
}
