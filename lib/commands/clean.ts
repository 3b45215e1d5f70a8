import { bounded } from "../engine/bounds.ts";
import { plural } from "../engine/text.ts";
import { clean } from "../workflow/clean.ts";
import { defineCommand, usageError } from "./_core/command.ts";
import { decimal, flag, integer, withDefault } from "./_core/fields.ts";
import { omittedNote } from "./_core/lines.ts";

const SHOWN = 40;

export default defineCommand({
  summary: "Remove the team's scratch files, and worktrees that hold no work",
  details: "It never touches a tracked file. A worktree stays if it has edits, untracked or ignored files or " +
    "unlanded commits, if it is locked or in use, or if it was written to lately.",
  examples: ["teamwork clean --dry-run", "teamwork clean --all --stale-minutes 0"],
  input: {
    all: flag("Empty the Scratch folders, whatever the files are called"),
    dryRun: flag("Only show what would be removed"),
    limit: withDefault(integer("Remove at most this many files; 0 means no limit"), 0),
    worktrees: flag("Reclaim worktrees, which is the default"),
    noWorktrees: flag("Leave every worktree alone"),
    staleMinutes: withDefault(decimal("How long a worktree must have gone unwritten"), 60),
  },
  async run({ worktrees, noWorktrees, ...cleaning }, context) {
    if (worktrees && noWorktrees) throw usageError("clean", "--worktrees and --no-worktrees exclude each other");
    const { files, ...cleaned } = await clean(await context.team(), { ...cleaning, worktrees: !noWorktrees });
    const [shown, omitted] = bounded(files, SHOWN);
    return { files: shown, omitted, ...cleaned };
  },
  text({ files, omitted, spared, worktrees }, { dryRun }) {
    const removed = dryRun ? "would remove" : "removed";
    const gone = worktrees.filter(({ kept }) => kept === null);
    return [
      ...files.map((path) => `${removed} ${path}`),
      omitted > 0 && `... and ${plural(omitted, "more file")}`,
      ...worktrees.slice(0, SHOWN).map(({ path, kept }) =>
        kept ? `kept ${path}: ${kept}` : `${removed} worktree ${path}`
      ),
      omittedNote(worktrees.length - SHOWN, "--json"),
      `${removed} ${plural(files.length + omitted, "file")} and ${plural(gone.length, "worktree")}`,
      spared > 0 && `--limit spared ${plural(spared, "file")}`,
    ];
  },
});
