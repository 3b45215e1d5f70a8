import { basename, resolve } from "pathe";
import { refuseWiderThan } from "../engine/nesting.ts";
import { Refusal } from "../engine/refusal.ts";
import { agentId, AGENTS } from "../engine/roster.ts";
import { type Draft, patch, put, type State } from "../engine/state.ts";
import { TEAM, TEAM_ID, teamRecord } from "../engine/team.ts";
import { exists } from "../platform/files.ts";
import { findProject, findTeamName, setCurrentTeam } from "../store/locate.ts";
import { Team } from "../store/team.ts";
import { requireFolder, setUpTeam } from "../workflow/set-up.ts";
import { defineCommand } from "./_core/command.ts";
import { optional, text, workspace } from "./_core/fields.ts";
import { textField } from "./_seats/document.ts";
import { findLeader, keepDefaultTeam, type Leader } from "./_seats/leader.ts";
import { asName, declaredName, fileSettings, ignoredKeys, typedSettings } from "./_seats/role-file.ts";
import { assertSeatsStart, compileSeat } from "./_seats/seat.ts";
import { changingSeats, startedSeatLines, startSeats } from "./_seats/start-seats.ts";
import {
  readTeamFolder,
  relativeSeating,
  SEATING,
  type Seating,
  SEATING_ID,
  seatingOf,
  type TeamFolder,
} from "./_seats/team-folder.ts";

const TEAM_KEYS = ["name", "objective", "provider"];

/** Refuses to take over a team that was made in another way, or that another leads. */
function refuseOtherTeam(team: Team, state: State, roleFolder: string, leader: Leader | undefined): void {
  const record = state.get(TEAM, TEAM_ID);
  if (!record) return;
  const isLedByCaller = record.parent?.team === leader?.parent.team && record.parent?.agent === leader?.parent.agent;
  const isOfThisFolder = state.count(AGENTS) === 0 || seatingOf(team, state).roleFolder === roleFolder;
  if (isOfThisFolder && (!leader || isLedByCaller)) return;
  throw new Refusal("team-exists", `another team is named ${team.name}`, "Name this one with --team NAME.");
}

function recordFolder(team: Team, draft: Draft, seating: Seating, goal: string): void {
  const { roleFolder, cwd } = seatingOf(team, draft);
  if (roleFolder === seating.roleFolder && cwd === seating.cwd && teamRecord(draft).goal === goal) return;
  const saved = relativeSeating(team, seating);
  const entry = { action: "team.define", target: team.name, detail: saved.roleFolder };
  draft.record(entry, put(SEATING, SEATING_ID, saved), patch(TEAM, TEAM_ID, { goal }));
}

function folderNotes({ teamFile, roles }: TeamFolder): string[] {
  const renamed = roles.filter(({ name, file }) => agentId(asName(declaredName(file) ?? name) ?? "") !== agentId(name));
  return [
    ...ignoredKeys(teamFile, TEAM_KEYS),
    ...renamed.map(({ name, file }) =>
      `${file.path}: the agent is ${name}, after the file, not ${declaredName(file)}.`
    ),
  ];
}

export default defineCommand({
  summary: "Start a team from TEAM.md and agents/*.md",
  details: "Each role file's name is its agent's; its front matter gives provider and dangerously_skip_permissions, " +
    "and its body the standing instructions. The agents work in this folder, and cost nothing until they get a " +
    "message. Run by a launched agent, it starts a child team, which that agent leads.",
  examples: ["teamwork quick-start .team/current"],
  args: ["folder"],
  input: {
    folder: optional(text("The folder that holds TEAM.md; by default, .team/current")),
    provider: optional(text("The harness of each role file that names none")),
    workspace: workspace(),
  },
  async run({ folder: typed, provider }, { host, selection, io }) {
    const start = requireFolder(host, selection);
    const leader = await findLeader(host, start);
    const folder = typed === undefined ? `${leader?.cwd ?? start}/.team/current` : resolve(host.cwd, typed);
    const described = readTeamFolder(folder);
    const { teamFile, roleFolder, roles } = described;
    const usual = typedSettings({ provider }).provider ?? fileSettings(teamFile).provider;
    const seats = roles.map(({ name, file }) => compileSeat(name, file, usual));
    const name = selection.team ?? textField(teamFile, "name") ?? basename(folder);
    const goal = [textField(teamFile, "objective"), teamFile.body].filter(Boolean).join("\n\n");
    const seating = { roleFolder, cwd: leader?.cwd ?? start };

    const project = findProject(start);
    const taken = project && findTeamName(project, name);
    const existing = project && taken ? new Team(host, project, taken) : undefined;
    if (existing && exists(existing.paths.ledger)) {
      await existing.read((state) => refuseOtherTeam(existing, state, roleFolder, leader));
    }
    for (const { choice } of seats) refuseWiderThan(leader?.parent ?? null, choice.mode);
    await assertSeatsStart(seats, host.env, seating.cwd);
    if (leader) keepDefaultTeam(leader, name);

    const { team } = await setUpTeam(host, { ...selection, team: name }, {
      record: { goal, parent: leader?.parent },
      docs: false,
      // With git, a child team could land work that its parent's checks and reviewers never saw.
      git: leader ? false : "if-present",
      notify: io.progress,
    });
    const started = await changingSeats(team, () =>
      startSeats(team, seats, (draft) => {
        refuseOtherTeam(team, draft, roleFolder, leader);
        recordFolder(team, draft, seating, goal);
      }));
    if (!leader && !(await team.read(teamRecord)).parent) setCurrentTeam(team);
    return { ...started, notes: [...folderNotes(described), ...started.notes] };
  },
  text: startedSeatLines,
});
