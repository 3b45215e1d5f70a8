import type { Identity } from "../engine/actor.ts";
import { addPost, type NewPost, notifyCommandOf, type Post } from "../engine/feed.ts";
import { messageOf } from "../engine/refusal.ts";
import { runProcess, shellCommand } from "../platform/process.ts";
import type { Team } from "../store/team.ts";

const NOTIFY_TIMEOUT_MS = 30_000;

/** A recorded post, and whether the user was told of it. */
export interface Posted {
  post: Post;
  notification: "not-due" | "no-command" | "sent" | "failed";
  /** Why the notify command failed. */
  error: string | null;
}

/** Runs the notify command, and returns why it failed. The post is in its environment and input, never in its words. */
async function notify(team: Team, command: string, { title, body, level, agent }: Post): Promise<string | null> {
  const env = {
    ...team.host.env,
    TEAMWORK_FEED_TITLE: title.replace(/\p{Cc}/gu, ""),
    TEAMWORK_FEED_LEVEL: level,
    TEAMWORK_FEED_FROM: agent,
    TEAMWORK_FEED_TEAM: team.name,
  };
  const options = { cwd: team.project, env, stdin: body, timeoutMs: NOTIFY_TIMEOUT_MS };
  const { code, stderr, timedOut } = await runProcess(shellCommand(command), options);
  if (code === 0) return null;
  return timedOut ? "it did not end in time" : `it exited with code ${code}: ${stderr.trim().slice(-500)}`;
}

/**
 * Records a post. One that is `important` or `blocked` also goes to the team's notify command, else to the one in
 * `TEAMWORK_NOTIFY`. A failure of that command is returned, not thrown.
 */
export async function postToFeed(team: Team, who: Identity, given: NewPost): Promise<Posted> {
  const [post, own] = await team.write(who, (draft) => [addPost(draft, given), notifyCommandOf(draft)] as const);
  const command = own ?? team.host.env.TEAMWORK_NOTIFY;
  if (post.level === "info") return { post, notification: "not-due", error: null };
  if (!command) return { post, notification: "no-command", error: null };
  const error = await notify(team, command, post).catch(messageOf);
  return { post, notification: error === null ? "sent" : "failed", error };
}
