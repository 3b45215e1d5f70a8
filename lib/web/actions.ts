import * as z from "zod/mini";
import { layOut } from "../cli/render.ts";
import { callCommand, SILENT } from "../commands/_core/call.ts";
import { type CommandPath, loadCommand } from "../commands/_core/catalog.ts";
import { createContext } from "../commands/_core/command.ts";
import { EXIT, Refusal, refusalText } from "../engine/refusal.ts";
import type { Team } from "../store/team.ts";

interface Allowance {
  /** The inputs that the page may give. */
  given: readonly string[];
  /** The inputs that it has no say in. */
  fixed?: Record<string, unknown>;
}

/** The commands that the page may run. None can be forced, or run under another's name. */
const ALLOWED = {
  "send": { given: ["to", "text"] },
  "stop-agent": { given: ["agent"] },
  "task add": { given: ["agent", "title", "body", "priority", "deps", "check"] },
  "task set": { given: ["agent", "handle"], fixed: { status: "todo", by: "user" } },
  "review": {
    given: ["agent", "handle", "result", "commit", "evidence", "findings", "acceptProtected"],
    fixed: { by: "user" },
  },
  "pr merge": { given: ["pr"] },
  "audit": { given: ["subjects"], fixed: { accept: true } },
  "start": { given: [] },
  "verify": { given: [] },
  "loop": { given: [] },
} satisfies Partial<Record<CommandPath, Allowance>>;

/** A command for the dashboard to run. */
export interface Action {
  command: keyof typeof ALLOWED;
  input?: Record<string, unknown>;
}

/** What the command line would have said. `unmet` is a command that ran and would have exited with another code than 0. */
export interface Outcome {
  status: "done" | "unmet" | "refused";
  text: string;
}

const ACTION = z.strictObject({
  command: z.enum(Object.keys(ALLOWED) as Action["command"][]),
  input: z._default(z.record(z.string(), z.unknown()), {}),
});

function admit(request: unknown): Required<Action> {
  const { data } = ACTION.safeParse(request);
  const allowance: Allowance | undefined = data && ALLOWED[data.command];
  if (data && Object.keys(data.input).every((name) => allowance!.given.includes(name))) {
    return { command: data.command, input: { ...data.input, ...allowance!.fixed } };
  }
  throw new Refusal("not-allowed", "the dashboard does not offer this", "Use the command line.", EXIT.usage);
}

/** Runs what the page asks for on this team, even if another has become the current one since. */
export async function perform(team: Team, request: unknown, signal: AbortSignal): Promise<Outcome> {
  try {
    const { command, input } = admit(request);
    const io = { ...SILENT, interrupted: () => signal };
    const context = createContext(team.host, { project: team.project, team: team.name }, io);
    const result = await callCommand(command, input, context);
    const { text, exitCode } = await loadCommand(command);
    const lines = await layOut(text(result, input), { colour: false });
    return { status: exitCode?.(result) ? "unmet" : "done", text: lines.join("\n") };
  } catch (error) {
    return { status: "refused", text: refusalText(error) };
  }
}
