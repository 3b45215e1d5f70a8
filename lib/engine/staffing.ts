import { refuseLaunched } from "./actor.ts";
import type { HarnessChoice } from "./harness-choice.ts";
import { refuseWiderMode, withinLeaderMode } from "./nesting.ts";
import { type Agent, agentId, AGENTS, findAgent, roleOf, ROLES, unknownAgent } from "./roster.ts";
import { type Change, type Draft, patch, type State } from "./state.ts";
import { TEAM, TEAM_ID, teamRecord } from "./team.ts";

/** The harness that a new agent of this role would get. */
export function roleHarness(state: State, role: string): HarnessChoice | null {
  return withinLeaderMode(state, state.get(ROLES, role)?.harness ?? teamRecord(state).harness);
}

/** How the agent is launched: its own choice, else its role's, else the team's. `null` means a person drives it. */
export function harnessOf(state: State, agent: Agent): HarnessChoice | null {
  return withinLeaderMode(state, agent.harness) ?? roleHarness(state, agent.role);
}

/** Sets the harness of `all`, a role or an agent, replacing narrower choices. Returns what the name stood for. */
export function setHarness(draft: Draft, name: string, harness: HarnessChoice | null): string {
  refuseLaunched(draft.actor, "choose harnesses");
  if (harness) refuseWiderMode(draft, harness.mode);
  const [target, ...changes] = harnessChanges(draft, name, harness);
  const detail = harness ? `${harness.harness} in mode ${harness.mode}` : "none";
  draft.record({ action: "harness.set", target, detail }, ...changes);
  return target;
}

function harnessChanges(state: State, name: string, harness: HarnessChoice | null): [string, ...Change[]] {
  const clearAgents = (role?: string): Change[] =>
    state.list(AGENTS, { role }).filter((agent) => agent.harness)
      .map((agent) => patch(AGENTS, agentId(agent.name), { harness: null }));
  if (name.toLowerCase() === "all") {
    const roles = state.list(ROLES).filter((role) => role.harness);
    const clearRoles = roles.map((role) => patch(ROLES, role.name, { harness: null }));
    return ["all", patch(TEAM, TEAM_ID, { harness }), ...clearRoles, ...clearAgents()];
  }
  const role = roleOf(state, name);
  const agent = findAgent(state, name);
  if (agent && agentId(agent.name) !== agentId(role)) return [agent.name, patch(AGENTS, agentId(name), { harness })];
  if (!state.get(ROLES, role) || (!agent && /\d$/.test(name))) throw unknownAgent(state, name);
  return [role, patch(ROLES, role, { harness }), ...clearAgents(role)];
}
