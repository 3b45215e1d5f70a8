import type { SlotView } from "../engine/dispatch.ts";
import { agentId } from "../engine/roster.ts";
import { capOf, providerFor, type Settings } from "../engine/settings.ts";
import { readText, replaceFile } from "../platform/files.ts";
import { withLock } from "../platform/lock.ts";
import { listProcesses } from "../platform/process-table.ts";
import type { ProcessId } from "../platform/process-tree.ts";
import { readSettings } from "./settings.ts";
import type { Team } from "./team.ts";

/** One agent's share of a provider's concurrency. */
export interface Slot {
  agent: string;
  provider: string;
  task: string | null;
  acquired: string;
  /** When it lapses unless renewed; `null` for a slot that lasts as long as its `process`. */
  expires: string | null;
  process: ProcessId | null;
}

/** Who wants a slot. */
export type SlotRequest = Pick<Slot, "agent" | "provider"> & Partial<Pick<Slot, "task" | "process">>;

/** The folder in which a file changes whenever a slot is taken or given back. It is created, so it can be watched. */
export function slotsFolder(team: Team): string {
  const folder = `${team.paths.runtime}/Slots`;
  Deno.mkdirSync(folder, { recursive: true });
  return folder;
}

function leasesFile(team: Team): string {
  return `${team.paths.runtime}/Slots/Leases.json`;
}

function storedSlots(team: Team): Slot[] {
  try {
    return JSON.parse(readText(leasesFile(team)) ?? "[]");
  } catch (error) {
    // Only a power cut tears this file, and that ended every holder too.
    if (error instanceof SyntaxError) return [];
    throw error;
  }
}

function stillHeld(team: Team, slots: Slot[]): Slot[] {
  const now = team.host.now().toISOString();
  const pids = new Set(slots.flatMap((slot) => slot.process?.pid ?? []));
  const table = pids.size === 0 ? [] : listProcesses(pids.size === 1 ? [...pids][0] : undefined);
  return slots.filter(({ process, expires }) =>
    process ? table.some(({ pid, started }) => pid === process.pid && started === process.started) : expires! > now
  );
}

/** The slots in use. Lapsed ones and those of ended processes do not count. It writes nothing. */
export function liveSlots(team: Team): Slot[] {
  return stillHeld(team, storedSlots(team));
}

/** How many of a provider's slots are free. */
export function freeSlots(settings: Settings, slots: readonly Slot[], provider: string): number {
  return Math.max(0, capOf(settings, provider) - slots.filter((slot) => slot.provider === provider).length);
}

/** The agent's slots, with one provider or with any. */
export function slotsOf(slots: readonly Slot[], agent: string, provider?: string): Slot[] {
  return slots.filter((slot) =>
    agentId(slot.agent) === agentId(agent) && slot.provider === (provider ?? slot.provider)
  );
}

function changeSlots<T>(team: Team, change: (stored: Slot[]) => [slots: Slot[], result: T]): Promise<T> {
  slotsFolder(team);
  return withLock(`${team.paths.runtime}/Slots.lock`, () => {
    const stored = storedSlots(team);
    const [slots, result] = change(stored);
    const text = JSON.stringify(slots);
    // Writing wakes every waiter, so waiters that change nothing must not wake each other.
    if (text !== JSON.stringify(stored)) replaceFile(leasesFile(team), `${text}\n`);
    return result;
  });
}

function leased(team: Team, settings: Settings, slot: Omit<Slot, "expires">): Slot {
  const end = new Date(team.host.now().getTime() + settings.slotMinutes * 60_000);
  return { ...slot, expires: slot.process ? null : end.toISOString() };
}

/** Takes a slot if the provider has one free. An agent that already has one there renews it. */
export function tryAcquireSlot(team: Team, request: SlotRequest): Promise<Slot | undefined> {
  const settings = readSettings(team);
  const { agent, provider } = request;
  return changeSlots(team, (stored) => {
    const live = stillHeld(team, stored);
    const [held] = slotsOf(live, agent, provider);
    if (!held && freeSlots(settings, live, provider) === 0) return [stored, undefined];
    const slot = leased(team, settings, {
      agent,
      provider,
      task: request.task ?? held?.task ?? null,
      acquired: held?.acquired ?? team.host.now().toISOString(),
      process: request.process ?? held?.process ?? null,
    });
    return [[...live.filter((other) => other !== held), slot], slot];
  });
}

/** Extends the agent's slots, and returns them. A lapsed slot cannot be renewed: another may have its place. */
export function renewSlot(team: Team, agent: string, provider?: string): Promise<Slot[]> {
  const settings = readSettings(team);
  return changeSlots(team, (stored) => {
    const held = slotsOf(stillHeld(team, stored), agent, provider);
    const renewed = held.map((slot) => leased(team, settings, slot));
    return [[...stored.filter((slot) => !held.includes(slot)), ...renewed], renewed];
  });
}

function dropSlots(team: Team, pick: (stored: Slot[]) => Slot[]): Promise<Slot[]> {
  return changeSlots(team, (stored) => {
    const dropped = pick(stored);
    return [stored.filter((slot) => !dropped.includes(slot)), dropped];
  });
}

/** Gives the agent's slots back, and returns them. */
export function releaseSlot(team: Team, agent: string, provider?: string): Promise<Slot[]> {
  return dropSlots(team, (stored) => slotsOf(stored, agent, provider));
}

/** Drops lapsed slots and those of ended processes, and returns them. */
export function reapSlots(team: Team, provider?: string): Promise<Slot[]> {
  return dropSlots(team, (stored) => {
    const live = stillHeld(team, stored);
    return stored.filter((slot) => !live.includes(slot) && slot.provider === (provider ?? slot.provider));
  });
}

/** The earliest time, in milliseconds, at which one of these slots lapses with no file changing; else `Infinity`. */
export function nextLapse(slots: readonly Slot[]): number {
  return Math.min(...slots.map(({ expires }) => expires ? Date.parse(expires) : Infinity));
}

/** The slots as they are now, for planning. */
export function slotView(settings: Settings, slots: readonly Slot[]): SlotView {
  return {
    holds: (agent) => slotsOf(slots, agent).length > 0,
    providerOf: (agent) => providerFor(settings, agent),
    free: (provider) => freeSlots(settings, slots, provider),
  };
}

/** How many of a provider's slots are in use. */
export interface SlotUse {
  provider: string;
  used: number;
  cap: number;
  free: number;
}

/** The use of one provider's slots, or of all that have a cap, a model or a slot. */
export function slotUse(settings: Settings, slots: readonly Slot[], only?: string): SlotUse[] {
  const named = [...settings.roleModels.values(), ...settings.agentModels.values(), ...slots];
  const known = [settings.provider, ...settings.caps.keys(), ...named.flatMap(({ provider }) => provider ?? [])];
  return [...new Set(only ? [only] : known.map((provider) => provider.toLowerCase()))].map((provider) => ({
    provider,
    used: slots.filter((slot) => slot.provider === provider).length,
    cap: capOf(settings, provider),
    free: freeSlots(settings, slots, provider),
  }));
}
