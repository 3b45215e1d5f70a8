import { Refusal } from "../../engine/refusal.ts";
import { AGENTS } from "../../engine/roster.ts";
import { defineCommand } from "../_core/command.ts";
import { START_FIELDS, startedExitCode, startTeam } from "../_shared/start-team.ts";
import { openNamed, TEAM_FIELD } from "./_team.ts";
import { teammateRows, teammatesOf } from "./_teammates.ts";
import { prepareWorktrees } from "./_worktrees.ts";

export default defineCommand({
  summary: "Launch every teammate that is ready, and each of the others when its turn comes",
  details: "A teammate that you stopped stays stopped until you resume it.",
  examples: ["teamwork teams start my-feature --watch"],
  args: ["team"],
  input: { team: TEAM_FIELD, ...START_FIELDS },
  async run({ team: name, ...options }, context) {
    const team = await openNamed(context, name);
    if (await team.read((state) => state.count(AGENTS) === 0)) {
      const hint = `Add one with: teamwork teams add ${team.name} HARNESS "TASK" --name NAME`;
      throw new Refusal("no-teammate", `${team.name} has no teammate`, hint);
    }
    await prepareWorktrees(team);
    return { ...await startTeam(team, options, context.io), teammates: await teammatesOf(team) };
  },
  text: ({ settled, status, teammates }, { team }) =>
    !settled ? [`${status.team} works in the background. Follow it with: teamwork teams status ${team}`] : [
      ...teammateRows(teammates),
      ...status.needs.filter(({ kind }) => kind !== "blocked").map((need) => `${need.subject}: ${need.message}`),
      settled.allDone ? "Every teammate has finished." : `Work is left. Go on with: teamwork teams resume ${team} NAME`,
      teammates.some(({ state, branch }) => state === "completed" && branch) &&
      `Land a branch with: teamwork review NAME NAME --team ${status.team} --by user --result pass --evidence TEXT`,
    ],
  exitCode: (started) => startedExitCode(started),
});
