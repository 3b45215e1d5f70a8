import { runCli } from "./lib/cli/cli.ts";
import { processTerminal } from "./lib/cli/terminal.ts";

const env = Deno.env.toObject();
// Exits outright, because a lock that timed out would keep the process alive.
Deno.exit(await runCli(Deno.args, { cwd: Deno.cwd(), env, now: () => new Date() }, processTerminal(env)));
