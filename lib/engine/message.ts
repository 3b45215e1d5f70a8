import { EXIT, Refusal } from "./refusal.ts";
import { requireAgent } from "./roster.ts";
import { type Draft, type Kind, kind, patch, put, type State } from "./state.ts";

/** A note to an agent or to `user`. It is offered again and again until a harness confirms its delivery. */
export interface Message {
  id: string;
  from: string;
  /** The sender again, under a name that the store indexes. */
  key: string;
  /** The recipient. */
  agent: string;
  text: string;
  status: "stored" | "delivered" | "answered";
  /** The task that it is about. */
  task: string | null;
  /** The sender waits for an answer. */
  question: boolean;
  /** It is worth a run of its own. Other messages wait until the recipient runs anyway. */
  wakes: boolean;
  /** The recipient's final message of the run that saw it, or a person's reply. */
  answer: string | null;
  created: string;
}

export const MESSAGES: Kind<Message> = kind<Message>("message", {
  task: null,
  question: false,
  wakes: false,
  answer: null,
});

const UNANSWERED = ["stored", "delivered"];

/** The messages that an agent has yet to answer, oldest first. */
export function unanswered(state: State, agent: string): Message[] {
  return state.list(MESSAGES, { agent, status: UNANSWERED });
}

/** Whether anyone has a message to answer. It takes constant time. */
export function hasUnanswered(state: State): boolean {
  return state.count(MESSAGES, { status: UNANSWERED }) > 0;
}

/** The questions that wait for the user. */
export function openQuestions(state: State): Message[] {
  return unanswered(state, "user").filter((message) => message.question);
}

/** Stores a message from the actor. One from the user also answers the recipient's oldest open question. */
export function sendMessage(
  draft: Draft,
  to: string,
  text: string,
  options: Partial<Pick<Message, "task" | "question" | "wakes" | "from">> = {},
): Message {
  if (text.trim() === "") throw new Refusal("empty-text", "the message is empty", "Give it some text.", EXIT.usage);
  const agent = to === "user" ? to : requireAgent(draft, to).name;
  const { task, question = false, wakes = false, from = draft.actor.name } = options;
  const asked = from === "user" ? openQuestions(draft).find((message) => message.from === agent) : undefined;
  if (asked) markAnswered(draft, asked.id, text);
  const id = draft.nextId(MESSAGES, "MSG");
  const message: Message = {
    id,
    from,
    key: from,
    agent,
    text,
    status: "stored",
    task: task ?? asked?.task ?? null,
    question,
    wakes,
    answer: null,
    created: draft.now,
  };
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
