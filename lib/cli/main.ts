import { runCli } from "./cli.ts";
import { processTerminal } from "./terminal.ts";

/** Runs this process's command line, and ends the process. */
export async function main(): Promise<void> {
  const env = Deno.env.toObject();
  const code = await runCli(Deno.args, { cwd: Deno.cwd(), env, now: () => new Date() }, processTerminal(env));
  // Exits outright, because an abandoned wait for a lock or for input would keep the process alive.
  Deno.exit(code);
}
