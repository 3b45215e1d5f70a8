import { EXIT, Refusal } from "../engine/refusal.ts";
import { shellCommand, shellQuote } from "../platform/process.ts";
import type { Driver, Launch } from "./driver.ts";
import type { Ending } from "./failure.ts";
import { relay } from "./output.ts";
import { Run } from "./run.ts";

const MESSAGE_BYTES = 256 * 1024;
/** `EX_TEMPFAIL`, the customary "try again later". */
const TRY_LATER = 75;
const LIMIT_NOTICE = /(usage|rate) limit (reached|exceeded)|(hit|reached) your .{0,20}limit/i;

/** The argv for the shell command that the user named. */
export function userCommand({ command, extraArgs = [] }: Launch): string[] {
  if (!command?.trim()) {
    throw new Refusal("missing-command", "this harness needs a program to run", "Pass `--command CMD`.", EXIT.usage);
  }
  return shellCommand([command, ...extraArgs.map((word) => shellQuote(word))].join(" "));
}

async function converse(run: Run): Promise<Ending> {
  const stdout = await relay(run.stdout, MESSAGE_BYTES, (text) => run.emit({ type: "text", text }));
  run.answer(stdout);
  const code = await run.exited;
  if (code === 0) return { status: "completed" };
  const stderr = (await run.stderr).trim();
  // Only last words count: a failing test may well mention a rate limit further up.
  const notice = [stderr, stdout.trim()].map((text) => text.slice(text.lastIndexOf("\n") + 1))
    .find((line) => LIMIT_NOTICE.test(line));
  const error = notice ?? `The command exited with code ${code}${stderr ? `: ${stderr}` : "."}`;
  return { status: notice || code === TRY_LATER ? "rate-limited" : "failed", error };
}

/** Runs any program as an agent: the brief on stdin, the final message on stdout, exit 0 for finished. */
export const commandDriver: Driver = async (launch, emit) => {
  const run = await Run.start(userCommand(launch), launch, emit);
  run.write(launch.rolePrompt ? `${launch.rolePrompt}\n\n${launch.prompt}` : launch.prompt);
  run.closeInput();
  return run.session({ ending: converse(run) });
};
