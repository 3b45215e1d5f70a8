import { refuseLaunched } from "../../engine/actor.ts";
import { ownTask } from "../../engine/own-task.ts";
import { Refusal } from "../../engine/refusal.ts";
import { agentId, AGENTS, requireAgent } from "../../engine/roster.ts";
import { RUNS } from "../../engine/run.ts";
import { type Draft, remove } from "../../engine/state.ts";
import { changeTask, OPEN, type Task, TASKS } from "../../engine/task.ts";
import { plural, sample } from "../../engine/text.ts";
import { removeFile } from "../../platform/file-tree.ts";
import { logPath } from "../../supervisor/run-log.ts";
import { defineCommand } from "../_core/command.ts";
import { NAME_FIELD, openNamed, TEAM_FIELD } from "./_team.ts";
import { tidiedLines, tidyWorktrees } from "./_worktrees.ts";

/** Takes a teammate off the roster and frees its name. An agent with no task of its own stays. */
function dismiss(draft: Draft, typed: string, team: string): { name: string; task?: Task; runs: string[] } {
  refuseLaunched(draft.actor, "remove a teammate");
  const { name } = requireAgent(draft, typed);
  const task = ownTask(draft, name);
  const runs = draft.pick(RUNS, ["id", "status"], { agent: name });
  if (runs.some(({ status }) => status === "running")) {
    throw new Refusal("still-running", `${name} is running`, `Stop it first: teamwork teams stop ${team} ${name}`);
  }
  if (task) {
    const isOpen = OPEN.includes(task.status);
    const waiting = draft.dependants(task.ref).map((ref) => draft.get(TASKS, ref)!)
      .filter(({ status }) => isOpen && OPEN.includes(status)).map(({ key, ref }) => key ?? ref);
    if (waiting.length > 0) {
      throw new Refusal("has-dependants", `${sample(waiting)} cannot start without ${name}`, "Remove those first.");
    }
    const fields = { key: null, status: isOpen ? "dropped" as const : undefined };
    changeTask(draft, task, { action: "agent.remove", detail: name }, fields, remove(AGENTS, agentId(name)));
  }
  return { name, task, runs: runs.map(({ id }) => id) };
}

export default defineCommand({
  summary: "Remove a stopped teammate and its logs",
  details: "An unfinished task is dropped. Its branch, and a worktree that holds something uncommitted, are kept.",
  examples: ["teamwork teams remove my-feature frontend"],
  args: ["team", "name"],
  input: { team: TEAM_FIELD, name: NAME_FIELD },
  async run({ team: teamName, name: typed }, context) {
    const team = await openNamed(context, teamName);
    const { name, task, runs } = await team.write(team.identity(), (draft) => dismiss(draft, typed, teamName));
    for (const run of runs) removeFile(logPath(team, run));
    const worktrees = await tidyWorktrees(team, [task]);
    return { name, task: task?.ref ?? null, logs: runs.length, branch: task?.branch ?? null, worktrees };
  },
  text: ({ name, task, logs, branch, worktrees }) => [
    task ? `Removed ${name} and ${plural(logs, "log")}.` : `Removed ${plural(logs, "log")} of ${name}.`,
    branch && `Kept the branch ${branch}`,
    ...tidiedLines(worktrees),
  ],
});
