import { resolve } from "pathe";
import { MODES } from "../engine/mode.ts";
import { EXIT } from "../engine/refusal.ts";
import { describeSpend } from "../engine/run.ts";
import { launch } from "../harness/catalog.ts";
import { firstOutputMs } from "../supervisor/timings.ts";
import { userSettings } from "../supervisor/user-settings.ts";
import { spendOf } from "../supervisor/watched-session.ts";
import { requireFolder } from "../workflow/set-up.ts";
import { defineCommand, usageError } from "./_core/command.ts";
import { choice, optional, text, withDefault } from "./_core/fields.ts";
import { block } from "./_core/lines.ts";
import { chooseHarness, HARNESS_FIELDS } from "./_shared/choose-harness.ts";

const { device: _, ...LOCAL_FIELDS } = HARNESS_FIELDS;

export default defineCommand({
  summary: "Run one agent once, with no team, and print its final message",
  details: "Nothing is recorded, checked or committed. It exits 1 unless the agent completes.",
  examples: ['teamwork exec claude "Explain the retry logic"', 'teamwork exec codex "Fix the typos" --mode edit'],
  args: ["harness", "prompt"],
  input: {
    harness: text("HARNESS or HARNESS@VERSION"),
    prompt: text("What it is to do; - reads standard input"),
    mode: withDefault(choice(MODES, "What it may do; plan is read-only"), "plan"),
    cwd: optional(text("Where it works; by default, here")),
    resume: optional(text("The session of an earlier run in that folder to go on with")),
    ...LOCAL_FIELDS,
  },
  async run({ harness, prompt: typed, cwd: folder, resume, ...options }, { host, selection, io }) {
    const chosen = chooseHarness(harness, options, host.env);
    const prompt = typed === "-" ? await new Response(io.stdin()).text() : typed;
    if (prompt.trim() === "") throw usageError("exec", "the prompt is empty");
    const cwd = requireFolder(host, { project: resolve(host.cwd, folder ?? selection.project ?? ".") });
    const interrupted = io.interrupted();
    // Any program may be an agent, and it need not print anything before it ends.
    let hasSpoken = chosen.harness === "command";
    const request = { ...chosen, ...userSettings(host.env, chosen), cwd, prompt, resume };
    const session = await launch(chosen.harness, request, (event) => {
      hasSpoken = true;
      if (event.type === "tool" || event.type === "denied") {
        io.progress(`${event.type}: ${event.name} ${event.summary}`);
      }
    });
    interrupted.addEventListener("abort", () => session.stop());
    if (interrupted.aborted) session.stop();
    const deadline = setTimeout(() => hasSpoken || session.stop(), firstOutputMs(host.env));
    const { status, message, error, sessionId, usage } = await session.outcome;
    clearTimeout(deadline);
    const silence = status === "stopped" && !interrupted.aborted ? "it gave no output, and was ended" : null;
    const spend = spendOf(usage);
    io.progress(`${status}, ${describeSpend(spend)}${sessionId ? `, session ${sessionId}` : ""}`);
    return { status, message, error: silence ?? error ?? null, session: sessionId ?? null, spend };
  },
  text: ({ message, error }) => [...block(message, ""), ...block(error ?? "", "error: ")],
  exitCode: ({ status }) => status === "completed" ? EXIT.ok : EXIT.error,
});
