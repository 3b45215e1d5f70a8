import type { Mode } from "../../engine/mode.ts";

const EVIDENCE =
  "Back each claim in your final message with a file:line quote, or with the output of a command you ran.";

const FEED =
  'Tell the user of milestones only, never of single steps: `teamwork feed post --title "SUBJECT"` records ' +
  "one. Add `--level important` when the whole result has been shown to work, or `--blocked` when you cannot go on " +
  "without a person; never both.";

const COMPLETION = "Your part is complete when its checks pass and your final message says who takes it from here. " +
  "The user merges it, so do not wait for a review or for CI: you are resumed if either needs you. " +
  "Where your work meets a teammate's, run that path end to end, or call it unverified.";

/** The standing instructions of every teammate. One that only reads can neither post nor deliver code. */
export function briefContract(mode: Mode): string {
  return (mode === "plan" ? [EVIDENCE] : [FEED, COMPLETION, EVIDENCE]).join("\n\n");
}
