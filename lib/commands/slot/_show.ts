import { type Actor, type Identity, resolveActor } from "../../engine/actor.ts";
import { Refusal } from "../../engine/refusal.ts";
import { agentId, roleOf, validAgentName } from "../../engine/roster.ts";
import type { State } from "../../engine/state.ts";
import type { Slot, SlotUse } from "../../store/slots.ts";
import { optional, text } from "../_core/fields.ts";

/** The inputs that name a slot. */
export const SLOT_INPUT = {
  agent: text("Who holds the slot"),
  provider: optional(text("The model vendor; by default, that of the agent's slot or model")),
};

/** A provider's name as it is stored. */
export function providerName(typed: string | undefined): string | undefined {
  return typed?.trim().toLowerCase() || undefined;
}

/** The holder that a name stands for. It need not be on the roster, as a host's own subagents take slots too. */
export function holderOf(state: State, typed: string): { name: string; role: string } {
  return { name: validAgentName(typed), role: roleOf(state, typed) };
}

/** The refusal of an act on another's slot, unless it is the CEO or the user who acts. */
export function foreignSlot(actor: Actor, holder: string): Refusal | undefined {
  if (["ceo", "user"].includes(actor.role) || agentId(actor.name) === agentId(holder)) return undefined;
  return new Refusal(
    "not-your-slot",
    `${actor.name} cannot act on the slot of ${holder}`,
    "Ask its holder or the CEO.",
  );
}

/** The holder that a name stands for, or a refusal if a launched agent names another. */
export function ownHolder(state: State, who: Identity, typed: string): { name: string; role: string } {
  const holder = holderOf(state, typed);
  const refusal = foreignSlot(resolveActor(state, who), holder.name);
  if (refusal) throw refusal;
  return holder;
}

/** How full a provider is. */
export function useLine({ provider, used, cap, free }: SlotUse): string {
  return `${provider}: ${used}/${cap} slots used, ${free} free`;
}

/** Whose slot it is, and how long it lasts. */
export function slotLine({ agent, provider, task, expires, process }: Slot): string {
  const end = process ? `while process ${process.pid} runs` : `until ${expires!.slice(0, 19)}Z`;
  return `${agent} on ${provider}${task ? ` for ${task}` : ""}, ${end}`;
}
