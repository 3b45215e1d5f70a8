import { sendMessage } from "./message.ts";
import { Refusal } from "./refusal.ts";
import { AGENTS, findLane, laneOf } from "./roster.ts";
import { type Draft, patch, put, remove, type State } from "./state.ts";
import { TASKS } from "./task.ts";
import { TEAM_SKILLS, type TeamSkill } from "./team-skill.ts";
import { collapse, cut, requireLine, requireText, sample } from "./text.ts";

/** What a new skill is given. */
export interface NewSkill {
  name: string;
  description: string;
  /** By default, the actor's role. */
  role?: string;
}

/** The record that a new skill would get, or a refusal. It records nothing, so that its file can be written first. */
export function proposeSkill(draft: Draft, input: NewSkill): TeamSkill {
  const { name: key } = input;
  if (key.length > 64 || !/^[a-z0-9]+(-[a-z0-9]+)*$/.test(key)) {
    const hint = "Use up to 64 lower-case letters, digits and single hyphens, as in release-checklist.";
    throw new Refusal("bad-name", `"${cut(key, 80)}" cannot name a skill`, hint);
  }
  const [twin] = draft.list(TEAM_SKILLS, { key });
  if (twin) {
    const hint = `Edit ${twin.path}, or unregister it with: teamwork skill rm ${key}`;
    throw new Refusal("duplicate-skill", `the skill ${key} exists as ${twin.id}`, hint);
  }
  const role = input.role === undefined ? findLane(draft, draft.actor.role) : laneOf(draft, input.role);
  if (!role) throw new Refusal("no-role", "a skill needs a role that owns it", "Name one with --role.");
  return {
    id: draft.nextId(TEAM_SKILLS, "S"),
    key,
    status: "draft",
    role,
    agent: draft.actor.name,
    path: `.agents/skills/${key}/SKILL.md`,
    description: requireLine(requireText(input.description, "--for"), "--for"),
    sharedWith: [],
    notes: [],
    created: draft.now,
    updated: draft.now,
  };
}

/** Registers a skill as a draft. */
export function registerSkill(draft: Draft, input: NewSkill): TeamSkill {
  const skill = proposeSkill(draft, input);
  const detail = `${skill.role} skill: ${skill.description}`;
  draft.record({ action: "skill.create", target: skill.key, detail }, put(TEAM_SKILLS, skill.id, skill));
  return skill;
}

/** The one skill that an id, a name or a part of a name stands for. */
export function findSkill(state: State, typed: string): TeamSkill {
  const handle = requireLine(typed, "NAME").toLowerCase();
  const named = state.get(TEAM_SKILLS, handle.toUpperCase()) ?? state.list(TEAM_SKILLS, { key: handle }).at(0);
  const matches = named ? [named] : state.list(TEAM_SKILLS).filter(({ key }) => key.includes(handle));
  if (matches.length === 1) return matches[0];
  const hint = "List them with: teamwork skill list";
  if (matches.length === 0) throw new Refusal("unknown-skill", `there is no skill "${cut(typed, 80)}"`, hint);
  throw new Refusal("ambiguous-skill", `"${typed}" matches: ${sample(matches.map(({ key }) => key))}`, hint);
}

/** Tells the agents of these roles of a skill, each once. Returns the skill and who was told now. */
export function shareSkill(
  draft: Draft,
  skill: TeamSkill,
  to: readonly string[],
): { skill: TeamSkill; told: string[] } {
  const roles = new Set((to.length > 0 ? to : [skill.role]).map((name) => laneOf(draft, name)));
  const told = [...roles].flatMap((role) => draft.list(AGENTS, { role })).map((agent) => agent.name)
    .filter((name) => name !== draft.actor.name && !skill.sharedWith.includes(name));
  if (told.length === 0 && skill.status === "shared") return { skill, told };
  const note = `The team has a skill, ${skill.key}: ${skill.description}\nWhen that applies, follow ${skill.path}.`;
  // A message from the user would count as the answer to an open question.
  const from = draft.actor.role === "user" ? "system" : draft.actor.name;
  for (const name of told) sendMessage(draft, name, note, { from });
  const fields = { status: "shared" as const, sharedWith: [...skill.sharedWith, ...told], updated: draft.now };
  const detail = `told: ${told.join(", ") || "nobody"}`;
  draft.record({ action: "skill.share", target: skill.key, detail }, patch(TEAM_SKILLS, skill.id, fields));
  return { skill: { ...skill, ...fields }, told };
}

/** Unregisters a skill. Its file stays. */
export function removeSkill(draft: Draft, { id, key, path }: TeamSkill): void {
  draft.record({ action: "skill.rm", target: key, detail: path }, remove(TEAM_SKILLS, id));
}

/** An area in which one role has delivered again and again. */
export interface Candidate {
  role: string;
  area: string;
  tasks: number;
}

/** The areas and tags in which a role has delivered at least `minTasks` tasks, the busiest first. */
export function skillCandidates(state: State, minTasks: number): Candidate[] {
  const flows = state.list(TASKS, { status: ["review", "done"] }).flatMap(({ role, area, tags }) => {
    const areas = new Set([area, ...tags].map((name) => collapse(name).toLowerCase()).filter(Boolean));
    return [...areas].map((area) => ({ role, area }));
  });
  return [...Map.groupBy(flows, ({ role, area }) => `${role} ${area}`).values()]
    .map((group) => ({ ...group[0], tasks: group.length }))
    .filter(({ tasks }) => tasks >= minTasks).sort((a, b) => b.tasks - a.tasks);
}
