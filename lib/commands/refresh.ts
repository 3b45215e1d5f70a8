import { resolve } from "pathe";
import { EXIT } from "../engine/refusal.ts";
import { plural } from "../engine/text.ts";
import { findProject, startFolder } from "../store/locate.ts";
import { SKILL_HOSTS, skillFolders } from "../workflow/skill-hosts.ts";
import { install, planInstallation } from "../workflow/skill-install.ts";
import { readSkillSource } from "../workflow/skill-source.ts";
import { defineCommand, usageError } from "./_core/command.ts";
import { choice, flag, list, optional, text, withDefault } from "./_core/fields.ts";
import { paint } from "./_core/lines.ts";

export default defineCommand({
  summary: "Install the skill for an agent host, or bring it up to date",
  details: "It copies the skill that is built into this program, unless you name another source. It deletes only " +
    "files that it wrote, and keeps a copy of any file that you changed.",
  examples: ["teamwork refresh", "teamwork refresh --host claude,codex", "teamwork refresh --check"],
  input: {
    dest: optional(text("The folder to install into, instead of a host's")),
    host: optional(
      list(`Whose skill folder: ${Object.keys(SKILL_HOSTS).join(", ")}; by default agents, and claude if you have it`),
    ),
    scope: withDefault(choice(["user", "project"], "Install for all your projects, or in this one"), "user"),
    source: optional(text("A folder or git checkout to take the skill from; by default $TEAMWORK_SOURCE")),
    repo: optional(text("The URL of a repository to mirror and take the skill from")),
    remote: withDefault(text("The remote that a checkout is fetched from"), "origin"),
    branch: withDefault(text("The branch that a checkout follows"), "main"),
    mirror: flag("Take the skill from the mirror that --repo created"),
    noFetch: flag("Use the checkout as it stands"),
    check: flag("Only report differences, and exit 1 if there are any"),
    dryRun: flag("Only list what would change"),
    quiet: flag("Print only warnings"),
  },
  async run({ dest, host: hosts, scope, noFetch, check, dryRun, quiet: _quiet, ...from }, { host, selection }) {
    if (dest?.trim() === "") throw usageError("refresh", "--dest is empty");
    if (from.source && (from.repo || from.mirror)) throw usageError("refresh", "choose --source or a mirror, not both");
    const start = startFolder(host, selection);
    const project = scope === "project" ? findProject(start) ?? start : undefined;
    const folders = dest ? [resolve(host.cwd, dest)] : skillFolders(host, hosts, project);
    const writes = !check && !dryRun;
    const source = await readSkillSource(host, { ...from, fetch: writes && !noFetch }, folders[0]);
    const plans = await Promise.all(folders.map((folder) => planInstallation(folder, source.files)));
    if (writes) { for (const plan of plans) install(plan, source.files); }
    const differs = plans.some(({ changes }) => changes.length > 0);
    return {
      source: source.folder ?? "built-in",
      destinations: plans.map(({ folder, changes }) => ({ folder, changes })),
      written: writes && differs,
      drift: check && differs,
      notes: source.notes,
    };
  },
  text({ source, destinations, written, drift, notes }, { quiet }) {
    const backups = destinations.flatMap(({ folder, changes }) =>
      changes.filter(({ backup }) => written && backup).map(({ path, backup }) =>
        `your ${path} is now ${folder}/${backup}`
      )
    );
    const warnings = [...notes, ...backups].map((note) => paint("yellow", note));
    if (quiet) return warnings;
    return [
      `Source: ${source}`,
      ...destinations.flatMap(({ folder, changes }) => {
        if (changes.length === 0) return [`${folder} is up to date`];
        const heading = `${folder}: ${plural(changes.length, "file")} ${written ? "changed" : "would change"}`;
        return [heading, ...written ? [] : changes.map(({ action, path }) => [`  ${action}`, path])];
      }),
      ...warnings,
      written && "Reload or restart your agent host, so that it reads the new skill.",
      drift && "Run this again without --check to update it.",
    ];
  },
  exitCode: ({ drift }) => drift ? EXIT.error : EXIT.ok,
});
