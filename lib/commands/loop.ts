import { EXIT } from "../engine/refusal.ts";
import { stopReasons } from "../workflow/stop.ts";
import { defineCommand } from "./_core/command.ts";
import { flag } from "./_core/fields.ts";
import { paint, paintState } from "./_core/lines.ts";

export default defineCommand({
  summary: "Say whether the team may stop",
  details: "STOP exits 0. CONTINUE exits 1, and names the command that clears each reason. " +
    "It replays the whole ledger, and runs no check.",
  examples: ["teamwork loop"],
  input: { full: flag("Spell out every reason") },
  async run({ full }, context) {
    const reasons = await stopReasons(await context.team(), { replay: true, limit: full ? 0 : undefined });
    return { verdict: reasons.length === 0 ? "STOP" : "CONTINUE", stop: reasons.length === 0, reasons };
  },
  text: ({ verdict, stop, reasons }) => [
    `${paintState(verdict)}${stop ? ": every criterion is verified, nothing is open, and the ledger verifies" : ""}`,
    ...reasons.flatMap(({ message, command }, index) => [
      `- ${message}`,
      command !== reasons[index + 1]?.command && `    ${paint("dim", "run:")} ${command}`,
    ]),
  ],
  exitCode: ({ stop }) => stop ? EXIT.ok : EXIT.error,
});
