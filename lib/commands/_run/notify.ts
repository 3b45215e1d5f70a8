import { messageOf } from "../../engine/refusal.ts";
import type { Team } from "../../store/team.ts";
import { postToFeed } from "../../workflow/feed.ts";
import { endingLine, type Outcome } from "./outcome.ts";

/** Posts how it ended, even if that was an error: in the background, nothing else is heard. */
export async function notifying(team: Team, action: () => Promise<Outcome>): Promise<Outcome> {
  const post = (title: string, body: string, isMet: boolean): Promise<unknown> =>
    postToFeed(team, team.identity(), { title: `${team.name} ${title}`, body, level: isMet ? "important" : "blocked" });
  const outcome = await action().catch(async (error) => {
    await post("failed", messageOf(error), false);
    throw error;
  });
  const { ending, needs, missing } = outcome;
  const body = [endingLine(outcome), ...[...needs, ...missing].map(({ message }) => message)].join("\n");
  if (ending !== "detached") {
    await post(ending === "stop" ? "is finished" : "has stopped short", body, ending === "stop");
  }
  return outcome;
}
