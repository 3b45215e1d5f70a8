import { POSTS } from "../../engine/feed.ts";
import { clip } from "../../engine/text.ts";
import { defineCommand } from "../_core/command.ts";
import { flag, limit } from "../_core/fields.ts";
import { block, omittedNote, paint, paintState } from "../_core/lines.ts";

export default defineCommand({
  summary: "Show the latest posts of the team's feed",
  examples: ["teamwork feed list --limit 5"],
  input: { limit: limit(20), full: flag("Show long posts whole") },
  run: async ({ limit, full }, context) =>
    (await context.team()).read((state) => {
      const posts = state.list(POSTS, { order: "newest", limit }).reverse();
      return {
        posts: full ? posts : posts.map((post) => ({ ...post, body: clip(post.body) })),
        omitted: state.count(POSTS) - posts.length,
      };
    }),
  text: ({ posts, omitted }) => [
    posts.length === 0 && "The feed is empty.",
    ...posts.flatMap(({ id, created, level, agent, title, body }) => [
      `${id} ${paint("dim", created)} ${paintState(level)} ${agent}: ${title}`,
      ...block(body),
    ]),
    omittedNote(omitted),
  ],
});
