import { refuseLaunched } from "./actor.ts";
import { type Draft, type Kind, kind, put, type State } from "./state.ts";
import { requireLine } from "./text.ts";

/** `info` is only recorded. The other levels also reach the user, through the notify command. */
export type Level = "info" | "important" | "blocked";

/** A milestone or a blocker. */
export interface Post {
  id: string;
  /** Who posted it. */
  agent: string;
  level: Level;
  title: string;
  body: string;
  created: string;
}

/** What a new post is given. */
export type NewPost = Pick<Post, "title" | "level"> & { body?: string };

export const POSTS: Kind<Post> = kind<Post>("post", { body: "" });

const NOTIFIER: Kind<{ command: string | null }> = kind("notifier");

/** Records a post by the actor. */
export function addPost(draft: Draft, { title, level, body = "" }: NewPost): Post {
  const id = draft.nextId(POSTS, "F");
  const post = { id, agent: draft.actor.name, level, title: requireLine(title, "the title"), body, created: draft.now };
  draft.record({ action: "feed.post", target: id, detail: `${level}: ${post.title}` }, put(POSTS, id, post));
  return post;
}

/** The team's own notify command, if it has one. */
export function notifyCommandOf(state: State): string | null {
  return state.get(NOTIFIER, "notifier")?.command ?? null;
}

/** Sets or clears the notify command. It runs with the user's rights, so no launched agent chooses it. */
export function setNotifyCommand(draft: Draft, command: string | null): void {
  refuseLaunched(draft.actor, "choose the notify command");
  const entry = { action: "feed.config", target: "feed", detail: command === null ? "cleared" : "set" };
  draft.record(entry, put(NOTIFIER, "notifier", { command }));
}
