import { postCommand } from "./feed/_post.ts";

export default postCommand({
  summary: "Post to the feed at level important, which reaches the user",
  examples: ['teamwork notify --title "Login works end to end"'],
}, "important");
