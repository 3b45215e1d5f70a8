import type { CommandPath } from "../commands/_core/catalog.ts";

/** A command as an agent's tool. Every agent pays for these definitions on every turn, so they are few and narrow. */
export interface Tool {
  path: CommandPath;
  /** The command's inputs that the tool offers. */
  inputs: readonly string[];
  /** In place of the command's summary. */
  description?: string;
  /** Inputs that follow from the run's environment. */
  implied?(who: { agent: string | undefined; task: string | undefined }): Record<string, unknown>;
}

/** The tools, by name. Starting, stopping and configuring agents stay on the command line. */
export const TOOLS: Readonly<Record<string, Tool>> = {
  send_message: { path: "send", inputs: ["to", "text", "question"] },
  report_result: { path: "report", inputs: ["text"] },
  get_team_status: { path: "status", inputs: [] },
  show_task: { path: "task show", inputs: ["handle"] },
  submit_verdict: {
    path: "review",
    inputs: ["result", "evidence", "findings", "acceptProtected"],
    description: "Give your verdict on the task that you were asked to review",
    implied: ({ task }) => ({ agent: task?.split(":")[0], handle: task, noMerge: true }),
  },
  remember: { path: "remember", inputs: ["text", "key", "importance"], implied: ({ agent }) => ({ agent }) },
  recall: { path: "recall", inputs: ["query"], implied: () => ({ all: true }) },
};
