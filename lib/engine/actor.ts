import { Refusal } from "./refusal.ts";
import { builtInRole } from "./roles.ts";
import { agentId, AGENTS, findAgent, findLane, roleOf, ROLES, unknownAgent } from "./roster.ts";
import type { State } from "./state.ts";
import { TEAM, TEAM_ID } from "./team.ts";

/** The names that a command was given for who is acting, strongest first. With none, `user` acts. */
export interface Identity {
  /** `TEAMWORK_AGENT`: the supervisor launched this process as that agent. */
  launchedAs?: string;
  /** `TEAMWORK_TEAM`: the team that launched it. Names are unique only within a team. */
  launchedIn?: string;
  /** `--by`, which must be on the roster. */
  by?: string;
  /** The command's AGENT, which may be a new instance of a role. */
  agent?: string;
  /** The engine acts by itself. */
  system?: boolean;
}

/** Who is acting. `user` and `system` are each their own role. */
export interface Actor {
  name: string;
  role: string;
  /** The name is a role with several agents, so it does not say which one acts. */
  isPool: boolean;
  launched: boolean;
}

/** The engine itself: the supervisor, a recovery, an import. */
export const SYSTEM: Identity = { system: true };

function builtIn(name: "user" | "system"): Actor {
  return { name, role: name, isPool: false, launched: false };
}

function onRoster(state: State, name: string): Actor | undefined {
  if (name.toLowerCase() === "user") return builtIn("user");
  const agent = findAgent(state, name);
  if (agent) return { name: agent.name, role: agent.role, isPool: false, launched: false };
  const role = roleOf(state, name);
  const namesRole = agentId(name) === agentId(role) || (builtInRole(name) === role && !/\d$/.test(name));
  if (!namesRole || !state.get(ROLES, role)) return undefined;
  const [first, second] = state.list(AGENTS, { role, limit: 2 });
  const isPool = !first || second !== undefined;
  return { name: isPool ? role : first.name, role, isPool, launched: false };
}

function requireOnRoster(state: State, name: string): Actor {
  const actor = onRoster(state, name);
  if (actor) return actor;
  throw unknownAgent(state, name);
}

/** Decides who acts. A launched agent acts only as itself, or as `user` of a child team that it leads. */
export function resolveActor(state: State, { launchedAs, launchedIn, by, agent, system }: Identity): Actor {
  if (system) return builtIn("system");
  const team = state.get(TEAM, TEAM_ID);
  const isLeader = team?.parent?.agent === launchedAs && team?.parent?.team === launchedIn;
  if (launchedAs && team && !isLeader) {
    if (launchedIn && launchedIn !== team.name) {
      const message = `${launchedAs} belongs to ${launchedIn}, so it cannot act in ${team.name}`;
      throw new Refusal("other-team", message, "Send one of its agents a message instead.");
    }
    const actor = requireOnRoster(state, launchedAs);
    if (by && agentId(by) !== agentId(actor.name) && agentId(by) !== agentId(actor.role)) {
      throw new Refusal("not-yourself", `${actor.name} cannot act as ${by}`, "Leave out --by.");
    }
    return { ...actor, launched: true };
  }
  if (by) return requireOnRoster(state, by);
  if (!agent) return builtIn("user");
  const role = findLane(state, agent) ?? roleOf(state, agent);
  return onRoster(state, agent) ?? { name: agent.toLowerCase(), role, isPool: false, launched: false };
}

/** The refusal of an act that is not for launched agents. */
export function launchedRefusal(act: string): Refusal {
  const hint = "Say what you need in your final message; the user decides.";
  return new Refusal("launched-agent", `a launched agent cannot ${act}`, hint);
}

/** Refuses an act that is not for launched agents. */
export function refuseLaunched(actor: Actor, act: string): void {
  if (actor.launched) throw launchedRefusal(act);
}
