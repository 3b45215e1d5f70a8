import { postCommand } from "./_post.ts";

export default postCommand({
  summary: "Record a milestone or a blocker in the team's feed",
  details: "If the notify command fails, the post is still recorded and the exit code is 1.",
  examples: [
    'teamwork feed post --title "Started on the parser"',
    'teamwork feed post --title "Login works end to end" --level important',
    'teamwork feed post "The staging key has expired" --title "Cannot deploy" --blocked',
  ],
}, "info");
