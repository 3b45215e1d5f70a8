import { basename } from "pathe";
import { refuseLaunched, resolveActor } from "../../engine/actor.ts";
import { sendMessage, unanswered } from "../../engine/message.ts";
import type { Mode } from "../../engine/mode.ts";
import { refuseWiderMode } from "../../engine/nesting.ts";
import { messageOf, Refusal } from "../../engine/refusal.ts";
import { type Agent, agentId, AGENTS, enrol, findAgent, roleOf, ROLES, validAgentName } from "../../engine/roster.ts";
import { RUNS } from "../../engine/run.ts";
import { type Draft, patch, put, type State } from "../../engine/state.ts";
import { OPEN, TASKS } from "../../engine/task.ts";
import { teamRecord } from "../../engine/team.ts";
import { replaceFile, unlessMissing } from "../../platform/files.ts";
import { withLock } from "../../platform/lock.ts";
import type { Team } from "../../store/team.ts";
import { ensureSupervisor } from "../../supervisor/presence.ts";
import { scaffoldTeam } from "../../workflow/scaffold.ts";
import { type Lines, paint } from "../_core/lines.ts";
import type { Document } from "./document.ts";
import { differs, isUp, refuseOtherProvider, type Seat, stillRunning } from "./seat.ts";
import { ROLE_FILES, seatingOf } from "./team-folder.ts";

/** Seats that take messages now. */
export interface StartedSeats {
  ok: true;
  team: string;
  agents: {
    name: string;
    provider: string;
    mode: Mode;
    bypass: boolean;
    model: string | null;
    effort: string | null;
    profile: string | null;
    roleFile: string | null;
    /** It was up already, and nothing was done. */
    wasRunning: boolean;
  }[];
  notes: string[];
}

/** Runs one seat command at a time, so that none undoes another's role file. Not for launched agents. */
export async function changingSeats<T>(team: Team, action: () => Promise<T>): Promise<T> {
  await team.read((state) => refuseLaunched(resolveActor(state, team.identity()), "add or start an agent"));
  return withLock(`${team.paths.folder}/Seats.lock`, action);
}

/** Refuses a seat that the team cannot take as it stands. */
export function refuseUnseatable(state: State, seat: Seat): void {
  const { name: team, parent } = teamRecord(state);
  refuseWiderMode(state, seat.choice.mode);
  if (parent && agentId(parent.agent) === agentId(seat.name)) {
    throw new Refusal("name-taken", `${parent.agent} leads this team`, "Give the agent another name.");
  }
  validAgentName(seat.role ?? roleOf(state, seat.name));
  const agent = findAgent(state, seat.name);
  if (!agent) return;
  refuseOtherProvider(state, agent, seat);
  if (isUp(state, agent) && differs(state, agent, seat)) throw stillRunning(team, agent.name);
}

/** Some harnesses keep the instructions that a session began with, so the session is told of new ones. */
function announcePrompt(draft: Draft, agent: Agent, prompt: string): void {
  const hasSession = draft.list(RUNS, { agent: agent.name, order: "newest", limit: 10 }).some((run) => run.session);
  if (!hasSession || prompt === agent.prompt) return;
  const text = `The user has replaced your standing instructions. From now on they are:\n\n${prompt || "(none)"}`;
  sendMessage(draft, agent.name, text, { from: "system" });
}

/** Returns whether the seat was up already. */
function recordSeat(team: Team, draft: Draft, seat: Seat): boolean {
  refuseUnseatable(draft, seat);
  const { choice, prompt, file } = seat;
  const known = findAgent(draft, seat.name);
  if (known && isUp(draft, known)) return true;
  const cwd = file ? seatingOf(team, draft).cwd : undefined;
  const agent = known ?? enrol(draft, seat.name, { role: seat.role });
  const role = seat.role ?? agent.role;
  announcePrompt(draft, agent, prompt);
  draft.record(
    { action: "agent.start", target: agent.name, role, detail: `${choice.harness} in mode ${choice.mode}` },
    ...draft.get(ROLES, role) ? [] : [put(ROLES, role, { name: role, harness: null })],
    ...file ? [put(ROLE_FILES, agentId(agent.name), { name: basename(file.path) })] : [],
    patch(AGENTS, agentId(agent.name), { role, harness: choice, prompt, cwd, stopped: false }),
  );
  return false;
}

/** Saves a role file, and returns the step that takes that back. A link stays a link. */
function save({ path: named, text }: Document): () => void {
  const path = unlessMissing(() => Deno.realPathSync(named)) ?? named;
  const before = unlessMissing(() => ({ bytes: Deno.readFileSync(path), mode: Deno.statSync(path).mode ?? undefined }));
  const old = before && new TextDecoder("utf-8", { ignoreBOM: true }).decode(before.bytes);
  if (old === text) return () => {};
  replaceFile(path, text, before?.mode);
  return () => before ? Deno.writeFileSync(path, before.bytes) : Deno.removeSync(path);
}

function hasWork(state: State, { name }: Seat): boolean {
  const { role } = findAgent(state, name)!;
  return unanswered(state, name).some(({ wakes }) => wakes) ||
    state.list(TASKS, { agent: name, status: OPEN, limit: 1 }).length > 0 ||
    state.list(TASKS, { role, ready: true, limit: 1 }).length > 0;
}

async function setToWork(team: Team, seats: readonly Seat[]): Promise<string[]> {
  const notes = await scaffoldTeam(team);
  if (await team.read((state) => seats.some((seat) => hasWork(state, seat)))) ensureSupervisor(team);
  return notes;
}

/**
 * Saves the seats' role files and records the seats in one write, after `prepare`. If that fails, the files are put
 * back. A seat with nothing to do costs no process.
 */
export async function startSeats(
  team: Team,
  seats: readonly Seat[],
  prepare: (draft: Draft) => void = () => {},
): Promise<StartedSeats> {
  const undo: (() => void)[] = [];
  let wasRunning: boolean[];
  try {
    for (const { file } of seats) if (file) undo.push(save(file));
    wasRunning = await team.write(team.identity(), (draft) => {
      prepare(draft);
      return seats.map((seat) => recordSeat(team, draft, seat));
    });
  } catch (error) {
    for (const step of undo) step();
    throw error;
  }
  // The seats are recorded by now, so a failure here is no refusal.
  const failed = (error: unknown): string[] => [`${messageOf(error)}. Once that is put right, run: teamwork start`];
  const notes = [...seats.flatMap(({ notes }) => notes), ...await setToWork(team, seats).catch(failed)];
  const agents = seats.map(({ name, file, choice: { harness, mode, model, effort, profile } }, at) => ({
    name,
    provider: harness,
    mode,
    bypass: mode === "bypass",
    model: model ?? null,
    effort: effort ?? null,
    profile: profile ?? null,
    roleFile: file?.path ?? null,
    wasRunning: wasRunning[at],
  }));
  return { ok: true, team: team.name, agents, notes };
}

/** Each seat with its settings, and how to reach the first. */
export function startedSeatLines({ team, agents, notes }: StartedSeats): Lines {
  return [
    `Ready in team ${paint("bold", team)}:`,
    ...agents.map(({ name, provider, mode, model, effort, profile, wasRunning }) => [
      `  ${name}`,
      provider,
      `mode ${mode}`,
      [model, effort && `effort ${effort}`, profile && `profile ${profile}`, wasRunning && "was running already"]
        .filter(Boolean).join(", "),
    ]),
    ...notes.map((note) => paint("yellow", `note: ${note}`)),
    `Next: teamwork send ${team}/${agents[0].name} "MESSAGE"`,
  ];
}
