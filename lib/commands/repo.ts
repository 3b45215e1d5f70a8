import { plural } from "../engine/text.ts";
import { ensureRepository } from "../workflow/ensure-repository.ts";
import { defineCommand } from "./_core/command.ts";
import { flag } from "./_core/fields.ts";
import { paint } from "./_core/lines.ts";

export default defineCommand({
  summary: "Make sure that the project is a git repository, and show its state",
  details: "A repository that this creates gets a .gitignore and a first commit of your files, less any secrets. " +
    "One of yours that has no commit gets an empty one. A team that was set up with --no-git starts to use git.",
  examples: ["teamwork repo", "teamwork repo --no-commit"],
  input: { noCommit: flag("Make no first commit") },
  run: ({ noCommit }, { host, selection }) => ensureRepository(host, selection, !noCommit),
  text: ({ root, created, committed, branch, head, uncommitted, remotes, adoptedBy, notes }) => [
    `${created ? "Created a repository in" : "Repository"} ${root}`,
    ["  branch", branch ?? "none (detached HEAD)"],
    ["  head", head ? head.slice(0, 12) + (committed ? " (the first commit)" : "") : "no commit yet"],
    ["  files", uncommitted > 0 ? `${plural(uncommitted, "path")} not committed` : "clean"],
    ["  remotes", remotes.join(", ") || "none"],
    adoptedBy && `Team ${adoptedBy} now uses git: new tasks get a branch, and land on ${branch}.`,
    ...notes.map((note) => paint("yellow", note)),
  ],
});
