import { runCli } from "./lib/cli/cli.ts";
import { processTerminal } from "./lib/cli/terminal.ts";

async function main(): Promise<void> {
  const env = Deno.env.toObject();
  const code = await runCli(Deno.args, { cwd: Deno.cwd(), env, now: () => new Date() }, processTerminal(env));
  // Exits outright, because an abandoned wait for a lock or for input would keep the process alive.
  Deno.exit(code);
}

// Not awaited: the parts of the build import the entry, so they would wait for it for ever.
main();
