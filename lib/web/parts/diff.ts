import { requireTask } from "../../engine/task-handle.ts";
import { submittedCommit } from "../../engine/task.ts";
import { cut } from "../../engine/text.ts";
import { readableDiff } from "../../git/diff.ts";
import { branchTip } from "../../git/repository.ts";
import type { Team } from "../../store/team.ts";
import { landingPrerequisites, rangeBeyond, subjectOf } from "../../workflow/change-inspection.ts";
import { gitOf } from "../../workflow/team-git.ts";

const SHOWN = { files: 100, lines: 4000, linesOfAFile: 40, characters: 500 };

/** One file's patch. */
export interface FileDiff {
  path: string;
  /** What git says besides the lines: a new mode, a rename, a binary file. */
  notes: string[];
  lines: string[];
  added: number;
  removed: number;
  /** How many lines are left out or cut short. */
  omitted: number;
}

/** What a task changes. A verdict given on the page is for `commit`. */
export interface Diff {
  commit: string | null;
  range: string | null;
  files: FileDiff[];
  omitted: number;
}

/** A reviewer must see the characters that would reorder or hide code. */
function visible(line: string): string {
  const spelled = (mark: string): string => `<U+${mark.codePointAt(0)!.toString(16).toUpperCase().padStart(4, "0")}>`;
  return line.replace(/\r$/, "").replace(/(?!\t)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, spelled);
}

function fileDiff(patch: string, room: number): FileDiff {
  const all = patch.replace(/\n$/, "").split("\n");
  const firstHunk = all.findIndex((line) => line.startsWith("@@"));
  const [header, ...notes] = all.splice(0, firstHunk < 0 ? all.length : firstHunk);
  const names = header.slice("diff --git ".length);
  const renamed = notes.find((note) => note.startsWith("rename to "))?.slice("rename to ".length);
  const lines = all.slice(0, room);
  return {
    path: visible(renamed ?? names.slice(0, (names.length - 1) / 2).replace("a/", "")),
    notes: notes.filter((note) => !/^(index|similarity|rename to|---|\+\+\+) /.test(note)).map(visible),
    lines: lines.map((line) => visible(cut(line, SHOWN.characters)) + (line.length > SHOWN.characters ? "…" : "")),
    added: all.filter((line) => line[0] === "+").length,
    removed: all.filter((line) => line[0] === "-").length,
    omitted: all.length - lines.filter((line) => line.length <= SHOWN.characters).length,
  };
}

async function extent(team: Team, ref: string): Promise<Pick<Diff, "commit" | "range">> {
  const { task, subject } = await team.read((state) => {
    const task = requireTask(state, ref);
    return { task, subject: task.branch ? subjectOf(state, task) : undefined };
  });
  if (task.mergeCommit) return { commit: task.mergeCommit, range: `${task.mergeCommit}^..${task.mergeCommit}` };
  const git = gitOf(team);
  const commit = subject && (submittedCommit(task) ?? await branchTip(git, task.branch!));
  if (!commit) return { commit: null, range: null };
  return { commit, range: await rangeBeyond(git, subject, commit, landingPrerequisites(subject)) };
}

/** What a task landed, else what it submitted, else what its branch holds. */
export async function diff(team: Team, { task = "" }: { task?: string }): Promise<Diff> {
  const { commit, range } = await extent(team, task);
  const patches = range ? (await readableDiff(gitOf(team), range)).patches : [];
  let room = SHOWN.lines;
  const files = patches.slice(0, SHOWN.files).map((patch) => {
    // One huge file must leave room for those after it.
    const file = fileDiff(patch, Math.max(SHOWN.linesOfAFile, Math.floor(room / 2)));
    room -= file.lines.length;
    return file;
  });
  return { commit, range, files, omitted: patches.length - files.length };
}
