import { defineCommand } from "../_core/command.ts";
import { projectTeams } from "../_shared/project-teams.ts";
import { teammateRows, teammatesOf } from "./_teammates.ts";

export default defineCommand({
  summary: "List every teammate that is at work right now, in all of the project's teams",
  examples: ["teamwork teams active"],
  input: {},
  async run(_input, context) {
    const teams = projectTeams(context).map(async (team) =>
      (await teammatesOf(team)).filter(({ isActive }) => isActive).map((one) => ({ team: team.name, ...one }))
    );
    return { teammates: (await Promise.all(teams)).flat() };
  },
  text: ({ teammates }) => teammates.length > 0 ? teammateRows(teammates) : ["No teammate is running."],
});
