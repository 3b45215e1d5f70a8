import { Refusal } from "../../engine/refusal.ts";
import type { Agent } from "../../engine/roster.ts";
import { agentId, AGENTS } from "../../engine/roster.ts";
import { finishRun } from "../../engine/run-record.ts";
import { RUNS } from "../../engine/run.ts";
import { type Draft, patch, type State } from "../../engine/state.ts";
import { listProcesses } from "../../platform/process-table.ts";
import { treeMembers } from "../../platform/process-tree.ts";
import { isAlive } from "../../platform/process.ts";
import type { Team } from "../../store/team.ts";
import { readLiveRun } from "../../supervisor/live-run.ts";
import { isUp } from "./seat.ts";

function notDead(name: string, reason: string): Refusal {
  const hint = `To change it, run teamwork stop-agent ${name}, then teamwork start-agent ${name}.`;
  return new Refusal("not-dead", `--force only replaces an agent that is known to be dead, and ${reason}`, hint);
}

function lastRunId(state: State, { name }: Agent): string | undefined {
  return state.list(RUNS, { agent: name, order: "newest", limit: 1 })[0]?.id;
}

/**
 * Refuses unless an agent is proven dead: its last run failed, crashed or was stopped, and no process of it is left.
 * Returns the rule that makes way for a new one, with no session.
 */
export async function proveDead(team: Team, agent: Agent): Promise<(draft: Draft) => void> {
  const { name } = agent;
  const { last, up } = await team.read((state) => ({
    last: state.get(RUNS, lastRunId(state, agent) ?? ""),
    up: isUp(state, agent),
  }));
  if (!last) throw notDead(name, `${name} has never had a process`);
  if (last.status === "running") {
    const live = readLiveRun(team, last.id);
    if (!live?.process || last.device) throw notDead(name, `nothing shows whether run ${last.id} has ended`);
    if (isAlive(live.owner) || treeMembers(listProcesses(), live.process).length > 0) {
      throw notDead(name, `${name} is alive`);
    }
  } else if (up && last.status !== "failed") {
    throw notDead(name, `${name} is alive`);
  }
  return (draft) => {
    if (lastRunId(draft, agent) !== last.id) throw notDead(name, `${name} has just been launched again`);
    finishRun(draft, last.id, { status: "stopped", error: "its processes died" });
    const sessions = draft.list(RUNS, { agent: name }).filter(({ session }) => session !== null);
    draft.record(
      { action: "agent.recreate", target: name, role: agent.role },
      patch(AGENTS, agentId(name), { stopped: true }),
      ...sessions.map(({ id }) => patch(RUNS, id, { session: null })),
    );
  };
}
