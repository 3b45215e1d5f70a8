import { EXIT } from "../engine/refusal.ts";
import { defineCommand } from "./_core/command.ts";
import { choice, flag, integer, optional } from "./_core/fields.ts";
import { playAgent, playTests } from "./_demo/players.ts";
import { demoLines } from "./_demo/report.ts";

export default defineCommand({
  summary: "Watch scripted agents build a small program through the real engine",
  details: "It works in a scratch folder, and needs no model and no key. One agent claims success with failing " +
    "tests, and one review fails.",
  examples: ["teamwork demo", "teamwork demo --ui"],
  input: {
    ui: flag("Show it in the dashboard, at a slower pace"),
    pace: optional(integer("How many milliseconds each scripted run takes")),
    play: optional(choice(["agent", "tests"], "Be one of the demo's own processes")),
  },
  async run({ ui, pace = ui ? 2500 : 300, play }, context) {
    if (play) return play === "tests" ? playTests(context.host) : playAgent(context.host, pace);
    return (await import("./_demo/show.ts")).runDemo(context, ui, pace);
  },
  text: (result) => "lines" in result ? result.lines : demoLines(result),
  exitCode: ({ ok }) => ok ? EXIT.ok : EXIT.error,
});
