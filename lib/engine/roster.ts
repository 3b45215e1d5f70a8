import type { HarnessChoice } from "./harness-choice.ts";
import { pascal } from "./names.ts";
import { EXIT, Refusal } from "./refusal.ts";
import { BUILT_IN_ROLES, builtInRole } from "./roles.ts";
import { type Draft, type Kind, kind, put, type State } from "./state.ts";
import { teamRecord } from "./team.ts";
import { sample } from "./text.ts";

/** A queue, a memory and a charter. Its id is its name. */
export interface Role {
  name: string;
  harness: HarnessChoice | null;
}

/** An instance of a role. Its id is `agentId(name)`. */
export interface Agent {
  name: string;
  role: string;
  harness: HarnessChoice | null;
  /** Standing instructions, besides the role's charter. */
  prompt: string;
  /** Where it answers messages. Without one, it answers from a checkout whose edits are discarded. */
  cwd: string | null;
  /** A person stopped it: the supervisor ends its run and starts no other. */
  stopped: boolean;
}

const NEW_AGENT = { harness: null, prompt: "", cwd: null, stopped: false };

export const ROLES: Kind<Role> = kind<Role>("role", { harness: null });
export const AGENTS: Kind<Agent> = kind<Agent>("agent", NEW_AGENT);

/** The role of the agents that `teams add` makes. */
export const TEAMMATE_ROLE = "teammate";

const RESERVED = ["user", "system", "all", "global"];

/** The same for every spelling of one agent's name. */
export function agentId(name: string): string {
  return pascal(name).toLowerCase();
}

function kebab(name: string): string {
  return name.trim().toLowerCase().replace(/[-_\s]+/g, "-");
}

/** The agent of this name, in any spelling. */
export function findAgent(state: State, name: string): Agent | undefined {
  return state.get(AGENTS, agentId(name));
}

/** The agent of this name, or a refusal that lists the roster. */
export function requireAgent(state: State, name: string): Agent {
  const agent = findAgent(state, name);
  if (agent) return agent;
  throw unknownAgent(state, name);
}

/** The refusal for a name that is not on the roster. */
export function unknownAgent(state: State, name: string): Refusal {
  const names = sample(state.list(AGENTS).map((agent) => agent.name), 16) || "nobody";
  const add = state.get(ROLES, TEAMMATE_ROLE)
    ? `teams add ${teamRecord(state).name} HARNESS "TASK" --name NAME`
    : "init --agents NAME";
  const hint = `The team has ${names}. Add an agent with: teamwork ${add}`;
  return new Refusal("unknown-agent", `there is no agent "${name}" in this team`, hint);
}

/** The role that a name stands for, whether or not the team has it. */
export function roleOf(state: State, name: string): string {
  const spelled = kebab(name);
  return findAgent(state, name)?.role ?? state.get(ROLES, spelled)?.name ?? builtInRole(name) ??
    spelled.replace(/-\d+$/, "");
}

/** The role that does this role's or agent's work: its own, or the one it folds into. */
export function findLane(state: State, name: string): string | undefined {
  let role: string | null | undefined = roleOf(state, name);
  while (role && !state.get(ROLES, role)) role = BUILT_IN_ROLES.get(role)?.foldsInto;
  return role ?? undefined;
}

/** Like `findLane`, but refuses when nobody would do the work. */
export function laneOf(state: State, name: string): string {
  const lane = findLane(state, name);
  if (lane) return lane;
  const roles = sample(state.list(ROLES).map((role) => role.name), 16) || "none";
  const hint = `Its roles are: ${roles}. Add one with: teamwork init --agents NAME`;
  throw new Refusal("unknown-role", `this team has no role "${name}"`, hint);
}

function badName(typed: string): Refusal {
  const hint = `Use up to 64 ASCII letters, digits, dots and hyphens. Reserved: ${RESERVED.join(", ")}.`;
  return new Refusal("bad-name", `"${typed}" cannot name an agent`, hint, EXIT.usage);
}

/** An agent's name as it is stored, or a refusal if it cannot be one. */
export function validAgentName(typed: string): string {
  const name = kebab(typed);
  if (/^[a-z0-9]([a-z0-9.-]{0,62}[a-z0-9])?$/.test(name) && !name.includes("..") && !RESERVED.includes(name)) {
    return name;
  }
  throw badName(typed);
}

/** Adds an agent, and its role if that is new. An agent that exists is returned as it is. */
export function enrol(draft: Draft, typed: string, fields: Partial<Omit<Agent, "name">> = {}): Agent {
  const name = validAgentName(typed);
  const existing = findAgent(draft, name);
  if (existing) return existing;
  const agent: Agent = { ...NEW_AGENT, ...fields, name, role: fields.role ?? roleOf(draft, name) };
  // `user-1` would otherwise get the role `user`, and with it the user's rights.
  if (RESERVED.includes(agent.role)) throw badName(typed);
  const newRole = draft.get(ROLES, agent.role) ? [] : [put(ROLES, agent.role, { name: agent.role, harness: null })];
  draft.record({ action: "agent.add", target: name, role: agent.role }, ...newRole, put(AGENTS, agentId(name), agent));
  return agent;
}

/** Adds one more agent to a role, under the lowest free number. */
export function enrolAnother(draft: Draft, role: string): Agent {
  let number = draft.count(AGENTS, { role }) + 1;
  while (findAgent(draft, `${role}-${number}`)) number++;
  return enrol(draft, `${role}-${number}`, { role });
}
