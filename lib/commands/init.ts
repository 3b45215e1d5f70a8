import { relative } from "pathe";
import { BUILT_IN_ROLES, ROSTERS } from "../engine/roles.ts";
import { AGENTS, findLane } from "../engine/roster.ts";
import { policyOf } from "../engine/policy.ts";
import { teamRecord } from "../engine/team.ts";
import { setCurrentTeam } from "../store/locate.ts";
import { setUpTeam } from "../workflow/set-up.ts";
import { docsFolder } from "../workflow/team-docs.ts";
import { defineCommand, usageError } from "./_core/command.ts";
import { choice, flag, list, optional, text } from "./_core/fields.ts";
import { paint } from "./_core/lines.ts";

const ESSENTIAL_ROLES = ["ceo", "developer", "tester", "reviewer"];

export default defineCommand({
  summary: "Set up a team in this project, or add agents to it",
  details: "It only adds: running it again keeps every record. Without a git repository, it creates one.",
  examples: ['teamwork init --check "npm test"', "teamwork init --agents developer-1,developer-2,reviewer"],
  input: {
    roster: optional(choice(["slim", "standard", "full"], "The roles to start with; slim unless --agents is given")),
    agents: optional(list("The agents to add, instead of a roster")),
    check: optional(text("The command that every task must pass")),
    base: optional(text("The branch that work lands on; by default, the one checked out")),
    noDocs: flag("Keep AGENTS.md and docs/Team in the team folder, and commit no file of ours"),
    noGit: flag("Neither create nor use a git repository"),
    force: flag("Write the generated charters and guides anew; records stay"),
  },
  async run({ roster, agents, check, base, noDocs, noGit, force }, { host, selection, io }) {
    if (agents?.length === 0) throw usageError("init", "--agents names nobody");
    const { team, created, createdRepository, notes } = await setUpTeam(host, selection, {
      agents: agents ?? (roster && ROSTERS[roster]),
      agentsIfNew: ROSTERS.slim,
      policy: { check: check?.trim() || undefined, base },
      docs: !noDocs,
      git: !noGit,
      force,
      notify: io.progress,
    });
    setCurrentTeam(team);
    return team.read((state) => ({
      team: team.name,
      project: team.project,
      folder: team.paths.folder,
      docs: docsFolder(team, teamRecord(state)),
      created,
      createdRepository,
      agents: state.list(AGENTS).map((agent) => agent.name),
      policy: policyOf(state),
      folded: [...BUILT_IN_ROLES.keys()].map((role) => ({ role, into: findLane(state, role) ?? null }))
        .filter(({ role, into }) => role !== into),
      notes,
    }));
  },
  text({ team, project, docs, created, createdRepository, agents, policy, folded, notes }) {
    const lanes = Map.groupBy(folded.filter(({ into }) => into), ({ into }) => into);
    const missing = folded.map(({ role }) => role).filter((role) => ESSENTIAL_ROLES.includes(role));
    return [
      `${created ? "Set up" : "Updated"} team ${paint("bold", team)} in ${project}`,
      ["  agents", agents.join(", ")],
      policy.base !== null && ["  base", policy.base + (createdRepository ? " (a new repository)" : "")],
      ["  check", policy.check ?? 'none; set one with: teamwork policy set --check "COMMAND"'],
      ["  docs", relative(project, docs)],
      ...[...lanes].map(([into, roles]) => ["  folded", `${roles.map(({ role }) => role).join(", ")} -> ${into}`]),
      missing.length > 0 && paint("yellow", `warning: the team has no ${missing.join(", no ")}`),
      ...notes.map((note) => paint("yellow", note)),
      created && 'Next: teamwork run "GOAL" plans and does the work, or teamwork plan apply FILE takes your own plan.',
    ];
  },
});
