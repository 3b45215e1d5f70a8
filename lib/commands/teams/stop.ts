import { ownTask } from "../../engine/own-task.ts";
import { stopAgent } from "../../supervisor/stopping.ts";
import { defineCommand } from "../_core/command.ts";
import { stoppedExitCode, stoppedLines } from "../_shared/stopped.ts";
import { NAME_FIELD, openNamed, TEAM_FIELD } from "./_team.ts";
import { tidiedLines, tidyWorktrees } from "./_worktrees.ts";

export default defineCommand({
  summary: "Stop a teammate; teams resume goes on in the same session",
  details: "It returns once no process is left. A worktree is removed unless it holds something uncommitted.",
  examples: ["teamwork teams stop my-feature frontend"],
  args: ["team", "name"],
  input: { team: TEAM_FIELD, name: NAME_FIELD },
  async run({ team: teamName, name }, context) {
    const team = await openNamed(context, teamName);
    const stopped = await stopAgent(team, team.identity(), name);
    const task = await team.read((state) => ownTask(state, stopped.agent));
    return { ...stopped, worktrees: stopped.leftovers.length > 0 ? [] : await tidyWorktrees(team, [task]) };
  },
  text: (stopped) => [...stoppedLines(stopped), ...tidiedLines(stopped.worktrees)],
  exitCode: (stopped) => stoppedExitCode(stopped),
});
