import { bounded } from "../../engine/bounds.ts";
import { messageOf } from "../../engine/refusal.ts";
import { plural } from "../../engine/text.ts";
import type { Team } from "../../store/team.ts";
import { defineCommand } from "../_core/command.ts";
import { limit } from "../_core/fields.ts";
import { omittedNote, paint } from "../_core/lines.ts";
import { projectTeams } from "../_shared/project-teams.ts";
import { teammatesOf } from "./_teammates.ts";

type Listed =
  & { team: string; updated: string }
  & (
    | { teammates: number; active: number; completed: number }
    | { error: string }
  );

async function describe(team: Team): Promise<Listed> {
  const teammates = await teammatesOf(team);
  return {
    team: team.name,
    updated: await team.read((state) => state.events({ limit: 1 })[0].ts),
    teammates: teammates.length,
    active: teammates.filter(({ isActive }) => isActive).length,
    completed: teammates.filter(({ state }) => state === "completed").length,
  };
}

export default defineCommand({
  summary: "List the project's teams, the most recently active first",
  examples: ["teamwork teams list"],
  input: { limit: limit(20) },
  async run({ limit }, context) {
    const all = await Promise.all(
      projectTeams(context).map((team) =>
        describe(team).catch((error): Listed => ({ team: team.name, updated: "", error: messageOf(error) }))
      ),
    );
    const [teams, omitted] = bounded(all.sort((a, b) => a.updated < b.updated ? 1 : -1), limit);
    return { teams, omitted };
  },
  text: ({ teams, omitted }) => [
    teams.length === 0 && "There is no team here. Start one with: teamwork teams create NAME",
    ...teams.map((one) =>
      "error" in one ? [one.team, paint("red", `unreadable: ${one.error}`)] : [
        one.team,
        `${plural(one.teammates, "teammate")}: ${one.active} active, ${one.completed} completed`,
        paint("dim", one.updated),
      ]
    ),
    omittedNote(omitted),
  ],
});
