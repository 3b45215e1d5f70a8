import { refuseLaunched, resolveActor } from "../engine/actor.ts";
import { folderName } from "../engine/names.ts";
import { builtInRole } from "../engine/roles.ts";
import { type Agent, agentId, findAgent, roleOf, ROLES, unknownAgent, validAgentName } from "../engine/roster.ts";
import type { ModelChoice } from "../engine/settings.ts";
import type { Entry, Fields, State } from "../engine/state.ts";
import { updateSettings } from "../store/settings.ts";
import type { Team } from "../store/team.ts";

/** A role, whose `name` is the role itself, or one agent. */
export type ModelTarget = Pick<Agent, "name" | "role">;

/** The role or agent that a name stands for. An instance or a built-in role need not have joined the team yet. */
export function modelTarget(state: State, typed: string): ModelTarget {
  const role = roleOf(state, typed);
  const agent = findAgent(state, typed);
  if (agent) return { name: agent.name, role };
  if (!state.get(ROLES, role) && !builtInRole(role)) throw unknownAgent(state, typed);
  return { name: /\d$/.test(typed) && agentId(typed) !== agentId(role) ? validAgentName(typed) : role, role };
}

function assign(fields: Fields, { name, role }: ModelTarget, { provider, model }: ModelChoice): void {
  const models = (fields.Models ??= {}) as Record<string, Record<string, Fields | undefined>>;
  const agents = models.agents ??= {};
  const roles = models.roles ??= {};
  const [group, key] = name === role ? [roles, role] : [agents, folderName(name)];
  const kept = group[key];
  // An agent that bears its role's name cannot be set apart from it, so its override goes with the role's default.
  for (const named of [group, agents]) {
    for (const spelling of Object.keys(named)) if (agentId(spelling) === agentId(name)) delete named[spelling];
  }
  if (provider || model) group[key] = { ...kept, model: model ?? "", provider: provider ?? "" };
}

/** Writes models to `Settings.json` and notes it in the ledger. A choice with neither field removes the entry. */
export async function setModels(
  team: Team,
  choices: readonly [ModelTarget, ModelChoice][],
  entry: Entry,
): Promise<void> {
  await team.read((state) => refuseLaunched(resolveActor(state, team.identity()), "choose models"));
  await updateSettings(team, (fields) => choices.forEach(([target, choice]) => assign(fields, target, choice)));
  await team.write(team.identity(), (draft) => draft.record(entry));
}
