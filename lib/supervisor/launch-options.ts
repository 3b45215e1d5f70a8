import type { HarnessChoice } from "../engine/harness-choice.ts";
import type { Agent } from "../engine/roster.ts";
import type { Run } from "../engine/run.ts";
import { modelFor } from "../engine/settings.ts";
import { defined } from "../engine/state.ts";
import type { Task } from "../engine/task.ts";
import type { Launch } from "../harness/driver.ts";
import { exists } from "../platform/files.ts";
import { PATH_DELIMITER } from "../platform/process.ts";
import { selfCommand, writeLauncher } from "../platform/self.ts";
import { readSettings } from "../store/settings.ts";
import type { Team } from "../store/team.ts";
import { noteAccount } from "./rotation.ts";
import { userSettings } from "./user-settings.ts";

const launchersWritten = new Set<string>();

/** The team's PATH, led by a folder that holds a `teamwork` for this very program. */
export function pathWithLauncher(team: Team): string {
  const folder = `${team.paths.runtime}/bin`;
  if (!launchersWritten.has(folder) || !exists(folder)) writeLauncher(folder);
  launchersWritten.add(folder);
  return [folder, team.host.env.PATH].filter(Boolean).join(PATH_DELIMITER);
}

/** The variables that tell a run, and any `teamwork` that it starts, who it is. */
export function runVariables(team: Team, run: Run, task: Task | undefined): Record<string, string> {
  return {
    TEAMWORK_PROJECT: team.project,
    TEAMWORK_TEAM: team.name,
    TEAMWORK_AGENT: run.agent,
    TEAMWORK_RUN: run.id,
    TEAMWORK_JOB: run.job,
    TEAMWORK_TASK: task?.ref ?? "",
    TEAMWORK_TASK_KEY: task?.key ?? "",
  };
}

/** How the user's choices and the team's settings start a run. The brief and the session are added by the caller. */
export function launchOptions(
  team: Team,
  agent: Agent,
  choice: HarnessChoice,
  run: Run,
  task: Task | undefined,
): Omit<Launch, "prompt"> {
  const variables = runVariables(team, run, task);
  const PATH = pathWithLauncher(team);
  const [command, ...args] = selfCommand();
  // Some harnesses give an MCP server next to nothing of their own environment.
  const { HOME, DENO_DIR, XDG_STATE_HOME, TEAMWORK_STATE_DIR } = team.host.env;
  const { env, extraArgs } = userSettings(team.host.env, choice);
  // An agent that a role has just grown had no name when it was admitted.
  noteAccount(team, choice, agent.name);
  return {
    cwd: run.cwd,
    env: { ...env, ...variables, PATH },
    extraArgs,
    mode: choice.mode,
    model: choice.model ?? (modelFor(readSettings(team), agent).model || undefined),
    effort: choice.effort,
    command: choice.command,
    version: choice.version,
    mcp: {
      name: "teamwork",
      command,
      args: [...args, "mcp"],
      env: { ...variables, PATH, ...defined({ HOME, DENO_DIR, XDG_STATE_HOME, TEAMWORK_STATE_DIR }) },
    },
  };
}
