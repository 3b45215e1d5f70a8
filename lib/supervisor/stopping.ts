import { type Identity, refuseLaunched } from "../engine/actor.ts";
import { setStopped } from "../engine/message-route.ts";
import { requireAgent } from "../engine/roster.ts";
import { RUNS } from "../engine/run.ts";
import { teamRecord } from "../engine/team.ts";
import { isAlive, type ProcessId, stopTree } from "../platform/process.ts";
import { teamNames } from "../store/locate.ts";
import { liveSlots } from "../store/slots.ts";
import { Team } from "../store/team.ts";
import { followTeam } from "./follow.ts";
import { type LiveRun, readLiveRun } from "./live-run.ts";
import { endMonitorProcess } from "./monitors/process.ts";
import { haltTeam } from "./presence.ts";
import { endOrphanedRuns } from "./recovery.ts";
import { supervisorProcess } from "./supervisor-file.ts";

/** How long a supervisor gets to end a run, before its processes are ended for it. */
const PATIENCE_MS = 15_000;
/** A supervisor's death and a freed slot leave no record to wake on. */
const LOOK_AGAIN_MS = 50;

/** What a stop has ended. */
export interface Stopped {
  /** The runs that were live. */
  runs: string[];
  /** The teams that were shut down. */
  teams: string[];
  /** The processes that could not be ended, such as another user's. */
  leftovers: number[];
}

function combine(all: readonly Stopped[]): Stopped {
  return {
    runs: all.flatMap(({ runs }) => runs),
    teams: all.flatMap(({ teams }) => teams),
    leftovers: all.flatMap(({ leftovers }) => leftovers),
  };
}

async function liveRuns(team: Team, agent?: string): Promise<{ id: string; live: LiveRun | undefined }[]> {
  const running = await team.read((state) => state.list(RUNS, { agent, status: "running" }));
  return running.map(({ id }) => ({ id, live: readLiveRun(team, id) }));
}

/** Ends whatever is left of these runs' processes, and returns what would not end. */
async function confirmEnded(roots: readonly (ProcessId | null | undefined)[]): Promise<number[]> {
  const left = await Promise.all(roots.map((root) => root ? stopTree(root) : []));
  return left.flat().map(({ pid }) => pid);
}

/** Shuts down the teams that this one's agents lead, or that one of them does. */
async function stopChildren(team: Team, seen: Set<string>, agent?: string): Promise<Stopped[]> {
  const stopped: Stopped[] = [];
  for (const name of teamNames(team.project)) {
    const child = new Team(team.host, team.project, name);
    // A damaged team must not keep another from being stopped.
    const parent = seen.has(name) ? null : (await child.read(teamRecord).catch(() => undefined))?.parent;
    if (parent?.team !== team.name || (agent !== undefined && parent.agent !== agent)) continue;
    stopped.push(await shutDown(child, {}, seen));
  }
  return stopped;
}

/** Stops an agent and the teams that it leads, and returns once no process of theirs is left. Its work stays. */
export async function stopAgent(team: Team, who: Identity, typed: string): Promise<Stopped & { agent: string }> {
  const before = await liveRuns(team, await team.read((state) => requireAgent(state, typed).name));
  const name = await team.write(who, (draft) => {
    refuseLaunched(draft.actor, "stop an agent");
    const agent = requireAgent(draft, typed);
    setStopped(draft, agent, true);
    return agent.name;
  });
  const roots = new Map(before.map(({ id, live }) => [id, live?.process]));
  for await (const _ of followTeam(team, { signal: AbortSignal.timeout(PATIENCE_MS), tickMs: LOOK_AGAIN_MS })) {
    const supervisor = supervisorProcess(team);
    const runs = await liveRuns(team, name);
    for (const { id, live } of runs) roots.set(id, live?.process ?? roots.get(id));
    // The supervisor holds the slot from before a worktree is set up until the job is over.
    const isBusy = liveSlots(team).some((slot) => slot.agent === name && slot.process?.pid === supervisor?.pid);
    if (runs.length === 0 && !(supervisor && isBusy)) break;
    if (runs.some(({ live }) => live ? !isAlive(live.owner) : !supervisor)) await endOrphanedRuns(team);
    // A run outside the queue, such as a planner's, has no supervisor to end it.
    await confirmEnded(runs.map(({ live }) => live?.owner.pid === supervisor?.pid ? null : live?.process));
  }
  const own = { runs: [...roots.keys()], teams: [], leftovers: await confirmEnded([...roots.values()]) };
  return { agent: name, ...combine([own, ...await stopChildren(team, new Set([team.name]), name)]) };
}

/** Ends a team's runs, supervisor and monitors, and those of its child teams. The next start takes them up again. */
export async function shutDown(team: Team, who: Identity, seen = new Set<string>()): Promise<Stopped> {
  seen.add(team.name);
  const runs = await liveRuns(team);
  await haltTeam(team, who);
  const monitors = await endMonitorProcess(team);
  const leftovers = await confirmEnded([...runs, ...await liveRuns(team)].map(({ live }) => live?.process));
  const own = { runs: runs.map(({ id }) => id), teams: [team.name], leftovers: [...monitors, ...leftovers] };
  return combine([own, ...await stopChildren(team, seen)]);
}
