import type { FileChange } from "../engine/change-gates.ts";
import type { Git } from "./git.ts";

const RAW_PATHS = ["-c", "core.quotePath=false"];

/** Options that make a diff the same under any configuration, and keep attributes from hiding a line. */
const PLAIN = [
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
  "--no-relative",
  "--src-prefix=a/",
  "--dst-prefix=b/",
  "--ignore-submodules=none",
  "--submodule=short",
];
const EVERY_LINE = [...PLAIN, "--patch", "--text", "--no-renames", "--unified=0", "--inter-hunk-context=0"];

const ESCAPES: Readonly<Record<string, string>> = { a: "\x07", b: "\b", t: "\t", n: "\n", v: "\v", f: "\f", r: "\r" };

/** Without renames, a header names the same path twice. */
function pathOf(header: string): string {
  const names = header.slice("diff --git ".length);
  const name = names.slice(0, (names.length - 1) / 2);
  if (!name.startsWith('"')) return name.slice(2);
  return name.slice(3, -1).replace(
    /\\([0-7]{3}|.)/g,
    (_, code: string) => code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : ESCAPES[code] ?? code,
  );
}

function parsePatch(patch: string): FileChange[] {
  const changes: FileChange[] = [];
  let inHunks = false;
  for (const line of patch.split("\n")) {
    const change = changes.at(-1);
    if (line.startsWith("diff --git ")) {
      changes.push({ path: pathOf(line), deleted: false, created: false, added: [], removed: [] });
      inHunks = false;
    } else if (!change) continue;
    else if (line.startsWith("@@")) inHunks = true;
    else if (line.startsWith("deleted file")) change.deleted = true;
    else if (line.startsWith("new file")) change.created = true;
    else if (inHunks && line[0] === "+") change.added.push(line.slice(1));
    else if (inHunks && line[0] === "-") change.removed.push(line.slice(1));
  }
  return changes;
}

/** Every line that differs across a range such as `A..B` or `A...B`. */
export async function changesIn(git: Git, range: string): Promise<FileChange[]> {
  return parsePatch(await git.run([...RAW_PATHS, "diff", ...EVERY_LINE, range, "--"]));
}

/** A commit with what it changed. Of a merge, that is what was done by hand. */
export interface CommitChange {
  commit: string;
  message: string;
  changes: FileChange[];
}

/** The commits that `tip` has and `base` lacks. */
export async function commitChanges(git: Git, base: string, tip: string): Promise<CommitChange[]> {
  // No line of a patch starts with a NUL, and no message has one.
  const options = ["--format=%n%x00%H%x00%B%x00", "--no-show-signature", "--root", "--diff-merges=remerge"];
  const log = await git.run([...RAW_PATHS, "log", ...options, ...EVERY_LINE, `${base}..${tip}`, "--"]);
  return log.split(/\n\0(?=[0-9a-f]{40,64}\0)/).slice(1).map((entry) => {
    const [commit, message] = entry.split("\0", 2);
    return { commit, message, changes: parsePatch(entry.slice(commit.length + message.length + 2)) };
  });
}

/** A range's diff for a person to read: a line for each file, and a patch for each file. */
export async function readableDiff(git: Git, range: string): Promise<{ stat: string; patches: string[] }> {
  const options = [...PLAIN, "--find-renames", "--stat=160,120,60", "--stat-graph-width=10", "--patch", "--unified=3"];
  const [stat, ...patches] = (await git.run([...RAW_PATHS, "diff", ...options, range, "--"]))
    .split(/\n(?=diff --git )/);
  return { stat: stat.trimEnd(), patches };
}
