import { type Message, MESSAGES } from "../../engine/message.ts";
import { requireAgent } from "../../engine/roster.ts";
import type { Team } from "../../store/team.ts";
import { ROOM, shortenAll } from "./shorten.ts";

const MESSAGES_SHOWN = 20;
/** Messages are indexed by recipient, so those from an agent are looked for among the user's latest. */
const INBOX_LOOKED_AT = 200;

/** The latest messages to an agent, and from it to the user, newest first. */
export function agent(team: Team, { agent: typed = "" }: { agent?: string }): Promise<Message[]> {
  return team.read((state) => {
    const { name } = requireAgent(state, typed);
    const received = state.list(MESSAGES, { agent: name, order: "newest", limit: MESSAGES_SHOWN });
    const sent = state.list(MESSAGES, { agent: "user", order: "newest", limit: INBOX_LOOKED_AT })
      .filter(({ from }) => from === name);
    const messages = [...received, ...sent].sort((a, b) => Date.parse(b.created) - Date.parse(a.created));
    return shortenAll(messages.slice(0, MESSAGES_SHOWN), ROOM.text);
  });
}
