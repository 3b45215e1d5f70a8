import { launch } from "../../lib/harness/catalog.ts";

export const posix = { ignore: Deno.build.os === "windows" };
export const here = { cwd: Deno.cwd(), env: { PATH: "/usr/bin:/bin" } };

/** Starts a harness and gathers its events. */
export async function start(harness, options) {
  const events = [];
  const session = await launch(harness, { ...here, prompt: "brief", mode: "edit", ...options }, (e) => events.push(e));
  return { session, events: (type) => events.filter((event) => event.type === type) };
}

/** Runs a harness to its end. */
export async function run(harness, options) {
  const { session, events } = await start(harness, options);
  return { ...await session.outcome, events };
}
