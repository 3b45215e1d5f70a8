import { refuseLaunched, resolveActor } from "../engine/actor.ts";
import { EXIT, Refusal } from "../engine/refusal.ts";
import { findProject, startFolder, teamNames } from "../store/locate.ts";
import { shutDown } from "../supervisor/stopping.ts";
import { leaveProject } from "../workflow/leave-project.ts";
import { openRecovered } from "../workflow/open-team.ts";
import { defineCommand } from "./_core/command.ts";
import { flag } from "./_core/fields.ts";

export default defineCommand({
  summary: "Leave this project: stop every team, save unlanded work, and remove what Teamwork made",
  details: "Unlanded work goes to refs/teamwork/rescue/, and the teams' records to your state folder. " +
    "Landed commits and committed documents stay. It exits 1 if a worktree could not be removed.",
  examples: ["teamwork uninstall --dry-run"],
  input: { dryRun: flag("Say what would go, and change nothing") },
  async run({ dryRun }, { host, selection, team }) {
    const project = findProject(startFolder(host, selection)) ?? (await team()).project;
    const teams = await Promise.all(teamNames(project).map((team) => openRecovered(host, { project, team })));
    if (teams.length === 0) await team();
    for (const each of teams) {
      await each.read((state) => refuseLaunched(resolveActor(state, each.identity()), "uninstall"));
    }
    for (const each of dryRun ? [] : teams) {
      const { leftovers } = await shutDown(each, each.identity());
      const message = `these processes of team ${each.name} would not end: ${leftovers.join(", ")}`;
      if (leftovers.length > 0) throw new Refusal("leftovers", message, "End them, and run this again.");
    }
    return leaveProject(teams, dryRun);
  },
  text: ({ removed, rescued, kept, records }, { dryRun }) => [
    ...removed.map((what) => `${dryRun ? "would remove" : "removed"} ${what}`),
    ...kept.map(({ what, why }) => `kept ${what}: ${why}`),
    ...rescued.map((ref) => `unlanded work ${dryRun ? "would be" : "is"} on ${ref}`),
    records
      ? `The teams' records ${dryRun ? "would go to" : "are now in"} ${records}`
      : "The teams stay until those can go.",
  ],
  exitCode: ({ records }) => records ? EXIT.ok : EXIT.error,
});
