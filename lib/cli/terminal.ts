import type { Io } from "../commands/_core/command.ts";
import { writeAll } from "../platform/files.ts";
import type { Env } from "../platform/host.ts";
import { render } from "./render.ts";

/** Where the CLI's output goes. */
export interface Terminal {
  out(text: string): void;
  err(text: string): void;
  colour: boolean;
  io: Io;
}

function writer(stream: typeof Deno.stdout): (text: string) => void {
  return (text) => {
    try {
      writeAll(stream, new TextEncoder().encode(text));
    } catch (error) {
      if (!(error instanceof Deno.errors.BrokenPipe)) throw error;
    }
  };
}

function onInterrupt(): AbortSignal {
  const controller = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"] as const) Deno.addSignalListener(signal, () => controller.abort());
  return controller.signal;
}

/** This process's standard streams. */
export function processTerminal(env: Env): Terminal {
  const err = writer(Deno.stderr);
  const colour = Deno.stdout.isTerminal() && !env.NO_COLOR;
  let signal: AbortSignal | undefined;
  return {
    out: writer(Deno.stdout),
    err,
    colour,
    io: {
      progress: (line) => err(render([line], colour)),
      stdin: () => Deno.stdin.readable,
      interrupted: () => signal ??= onInterrupt(),
    },
  };
}
