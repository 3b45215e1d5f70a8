import { Refusal } from "../engine/refusal.ts";

/** Aborts when this process is asked to end: by Ctrl-C, by another process, or by the closing of its terminal. */
export function onInterrupt(): AbortSignal {
  const controller = new AbortController();
  const signals: Deno.Signal[] = Deno.build.os === "windows" ? ["SIGINT", "SIGBREAK"] : ["SIGINT", "SIGTERM", "SIGHUP"];
  const reason = new Refusal(
    "interrupted",
    "interrupted",
    "What was finished is kept. Run the command again to go on.",
  );
  for (const signal of signals) Deno.addSignalListener(signal, () => controller.abort(reason));
  return controller.signal;
}
