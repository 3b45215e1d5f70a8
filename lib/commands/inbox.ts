import { resolveActor } from "../engine/actor.ts";
import { recipientName } from "../engine/message-route.ts";
import { markDelivered, type Message, MESSAGES } from "../engine/message.ts";
import { Refusal } from "../engine/refusal.ts";
import { requireAgent } from "../engine/roster.ts";
import { harnessOf } from "../engine/staffing.ts";
import type { Draft, State } from "../engine/state.ts";
import { clip } from "../engine/text.ts";
import { defineCommand } from "./_core/command.ts";
import { flag, limit, optional, text, workspace } from "./_core/fields.ts";
import { block, omittedNote, paint, paintState } from "./_core/lines.ts";
import { openAddress } from "./_shared/address.ts";

interface Inbox {
  agent: string;
  messages: Message[];
  /** How many more there are to this agent. */
  omitted: number;
}

const numberOf = ({ id }: Message): number => Number(id.slice(id.indexOf("-") + 1));

/** The latest messages to and from an agent, oldest first. */
function latest(state: State, agent: string, limit: number): Inbox {
  const received = state.list(MESSAGES, { agent, order: "newest", limit });
  const sent = state.list(MESSAGES, { key: agent, order: "newest", limit }).filter((one) => one.agent !== agent);
  const messages = [...received, ...sent].sort((a, b) => numberOf(a) - numberOf(b)).slice(-limit);
  const shown = messages.filter((message) => message.agent === agent).length;
  return { agent, messages, omitted: state.count(MESSAGES, { agent }) - shown };
}

/** The oldest messages that an agent has not been given, which now count as delivered. */
function acknowledge(draft: Draft, agent: string, limit: number): Inbox {
  const isByHand = !draft.actor.launched && (agent === "user" || !harnessOf(draft, requireAgent(draft, agent)));
  if (agent !== draft.actor.name && !isByHand) {
    throw new Refusal("not-yourself", `only ${agent} can acknowledge its messages`, "Leave out --ack.");
  }
  const stored = draft.list(MESSAGES, { agent, status: "stored", limit });
  for (const { id } of stored) markDelivered(draft, id);
  const messages = stored.map(({ id }) => draft.get(MESSAGES, id)!);
  return { agent, messages, omitted: draft.count(MESSAGES, { agent, status: "stored" }) };
}

function clipped(message: Message): Message {
  return { ...message, text: clip(message.text), answer: message.answer && clip(message.answer) };
}

export default defineCommand({
  summary: "Show the latest messages to and from an agent, with their states and answers",
  examples: ["teamwork inbox reviewer -n 3", "teamwork inbox --ack"],
  args: ["agent"],
  short: { n: "limit" },
  input: {
    agent: optional(text("AGENT, TEAM/AGENT or WORKSPACE::TEAM/AGENT; by default, you")),
    limit: limit(10),
    full: flag("Show long messages whole"),
    ack: flag("Show the oldest undelivered messages instead, and record them as delivered"),
    workspace: workspace(),
  },
  async run({ agent, limit, full, ack }, context) {
    const { team, name } = agent ? await openAddress(context, agent) : { team: await context.team(), name: undefined };
    const owner = (state: State): string =>
      name ? recipientName(state, name) : resolveActor(state, team.identity()).name;
    if (ack) return team.write(team.identity(), (draft) => acknowledge(draft, owner(draft), limit));
    const inbox = await team.read((state) => latest(state, owner(state), limit));
    return full ? inbox : { ...inbox, messages: inbox.messages.map(clipped) };
  },
  text: ({ agent, messages, omitted }) => [
    messages.length === 0 && `No messages for ${agent}.`,
    ...messages.flatMap(({ id, from, agent: to, status, question, created, text, answer }) => [
      `${id} ${from} -> ${to}${question ? " (question)" : ""}: ${paintState(status)} ${paint("dim", created)}`,
      ...block(text),
      ...block(answer ?? "", "  > "),
    ]),
    omittedNote(omitted, "-n 0"),
  ],
});
