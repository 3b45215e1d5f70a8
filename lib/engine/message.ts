import { EXIT, Refusal } from "./refusal.ts";
import { requireAgent } from "./roster.ts";
import { type Draft, type Kind, kind, patch, put } from "./state.ts";

/** A note to an agent or to `user`. It is offered again and again until a harness confirms its delivery. */
export interface Message {
  id: string;
  from: string;
  /** The recipient. */
  agent: string;
  text: string;
  status: "stored" | "delivered" | "answered";
  /** The task that it is about. */
  task: string | null;
  /** The sender waits for an answer. */
  question: boolean;
  /** The recipient's final message of the run that saw it, or a person's reply. */
  answer: string | null;
  created: string;
}

export const MESSAGES: Kind<Message> = kind<Message>("message", { task: null, question: false, answer: null });

/** Stores a message from the actor. */
export function sendMessage(
  draft: Draft,
  to: string,
  text: string,
  { task = null, question = false }: Partial<Pick<Message, "task" | "question">> = {},
): Message {
  if (text.trim() === "") throw new Refusal("empty-text", "the message is empty", "Give it some text.", EXIT.usage);
  const agent = to === "user" ? to : requireAgent(draft, to).name;
  const id = draft.nextId(MESSAGES, "MSG");
  const from = draft.actor.name;
  const created = draft.now;
  const message: Message = { id, from, agent, text, status: "stored", task, question, answer: null, created };
  draft.record({ action: "message.send", target: id, detail: `to ${agent}: ${text}` }, put(MESSAGES, id, message));
  return message;
}

/** Records that the recipient has been given a stored message. */
export function markDelivered(draft: Draft, id: string): void {
  if (draft.get(MESSAGES, id)?.status !== "stored") return;
  draft.record({ action: "message.deliver", target: id }, patch(MESSAGES, id, { status: "delivered" }));
}

/** Records the answer to a message. */
export function markAnswered(draft: Draft, id: string, answer: string): void {
  const change = patch(MESSAGES, id, { status: "answered", answer });
  draft.record({ action: "message.answer", target: id, detail: answer }, change);
}
