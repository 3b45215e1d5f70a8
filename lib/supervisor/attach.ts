import { refuseLaunched, SYSTEM } from "../engine/actor.ts";
import type { HarnessChoice } from "../engine/harness-choice.ts";
import { messageOf, Refusal } from "../engine/refusal.ts";
import { type Agent, requireAgent } from "../engine/roster.ts";
import { finishRun, type RunEnd, startRun } from "../engine/run-record.ts";
import { type Run, RUNS, UNKNOWN_SPEND } from "../engine/run.ts";
import { harnessOf } from "../engine/staffing.ts";
import type { State } from "../engine/state.ts";
import { TASKS } from "../engine/task.ts";
import { attachCommand } from "../harness/catalog.ts";
import { withoutParentMarkers } from "../harness/environment.ts";
import { exists } from "../platform/files.ts";
import { withLock } from "../platform/lock.ts";
import { TREE_VARIABLE } from "../platform/process-table.ts";
import { currentProcess, isAlive, runInteractive } from "../platform/process.ts";
import type { Team } from "../store/team.ts";
import { ATTACHED, attachLock, isWanted } from "./attachments.ts";
import { launchOptions } from "./launch-options.ts";
import { readLiveRun, removeLiveRun, writeLiveRun } from "./live-run.ts";
import { chargeEnd, chargeStart, parentsOf } from "./parent-budgets.ts";
import { ensureSupervisor, HALT } from "./presence.ts";
import { assertUsable } from "./readiness.ts";
import { endOrphanedRuns } from "./recovery.ts";

const RECENT_RUNS = 200;

/** Frees an agent whose run has lost its watcher, such as an `attach` that was killed. */
export async function endLostRuns(team: Team, agent: string): Promise<void> {
  const runs = await team.read((state) =>
    state.list(RUNS, { agent: requireAgent(state, agent).name, status: "running" })
  );
  const owners = runs.map(({ id }) => readLiveRun(team, id)?.owner);
  if (owners.some((owner) => !owner || !isAlive(owner))) await endOrphanedRuns(team);
}

/** The agent's latest session, as the run that last had it. */
function sessionToOpen(state: State, typed: string): { agent: Agent; choice: HarnessChoice; last: Run } {
  const agent = requireAgent(state, typed);
  const { name } = agent;
  if (state.count(RUNS, { agent: name, status: "running" }) > 0 || isWanted(state, name)) {
    throw new Refusal("agent-busy", `${name} is busy`, `Wait for it, or first run: teamwork stop-agent ${name}`);
  }
  const usual = harnessOf(state, agent);
  const last = state.list(RUNS, { agent: name, order: "newest", limit: RECENT_RUNS })
    .find((run) => run.session !== null && run.job !== "review" && run.harness === usual?.harness);
  if (!usual || !last) {
    throw new Refusal("no-session", `${name} has no session to open`, `Begin one with: teamwork send ${name} "TEXT"`);
  }
  if (last.device) {
    throw new Refusal("cannot-attach", `the session of ${name} is on ${last.device}`, "Use teamwork send instead.");
  }
  return { agent, choice: { ...usual, profile: last.profile ?? undefined }, last };
}

/** How a person's turn in an agent's session ended. */
export interface Detached {
  agent: string;
  run: string;
  session: string;
  /** The exit code of the harness's interface. */
  code: number;
}

/**
 * Hands the terminal to the harness's own interface, on the agent's latest session. It counts as a run of the agent,
 * so the supervisor starts no other, a stop ends it, and it is recovered like any run whose watcher has died.
 */
export async function attach(team: Team, typed: string): Promise<Detached> {
  await endLostRuns(team, typed);
  const planned = await team.read((state) => sessionToOpen(state, typed));
  const { session, cwd } = planned.last;
  const argv = attachCommand(planned.choice.harness, session!);
  assertUsable(planned.choice, team.host.env);
  if (!exists(cwd)) {
    throw new Refusal("cannot-attach", `the session's folder, ${cwd}, is gone`, "Use teamwork send instead.");
  }
  return withLock(attachLock(team, planned.agent.name), () => takeSeat(team, planned.last, argv));
}

async function takeSeat(team: Team, last: Run, argv: readonly string[]): Promise<Detached> {
  const { session, cwd } = last;
  const parents = await parentsOf(team);
  const { agent, choice, run, task } = await team.write(team.identity(), (draft) => {
    refuseLaunched(draft.actor, "attach to an agent");
    const { agent, choice, last: { id, job, task, harness, profile } } = sessionToOpen(draft, last.agent);
    if (id !== last.id) throw new Refusal("agent-busy", `${agent.name} has just run`, "Try again.");
    const run = startRun(draft, agent, { job, task, harness, profile, device: null, cwd, session });
    draft.record({ action: ATTACHED, target: run.id, role: run.role, detail: agent.name });
    return { agent, choice, run, task: draft.get(TASKS, task ?? "") };
  });
  const [owner, tree] = [currentProcess(), crypto.randomUUID()];
  let end: RunEnd = { status: "completed" };
  try {
    const doing = { state: "working", activity: "a person is attached", spend: UNKNOWN_SPEND } as const;
    writeLiveRun(team, { id: run.id, ...doing, owner, process: { ...owner, tree } });
    await chargeStart(team, parents, run, { isPersons: true });
    const env = withoutParentMarkers(launchOptions(team, agent, choice, run, task).env);
    const code = await runInteractive(argv, { cwd, env: { ...env, PWD: cwd, [TREE_VARIABLE]: tree } });
    return { agent: agent.name, run: run.id, session: session!, code };
  } catch (error) {
    end = { status: "stopped", error: messageOf(error) };
    throw error;
  } finally {
    await chargeEnd(team, parents, run);
    const hasWork = await team.write(SYSTEM, (draft) => {
      finishRun(draft, run.id, end);
      const [halt] = draft.events({ target: HALT, limit: 1 });
      const wasShutDown = halt !== undefined && halt.ts >= run.started;
      return !wasShutDown && isWanted(draft, agent.name);
    });
    removeLiveRun(team, run.id);
    if (hasWork) ensureSupervisor(team);
  }
}
