import type { Context, Dashboard } from "../commands/_core/command.ts";
import { asRefusal, Refusal } from "../engine/refusal.ts";
import { exists } from "../platform/files.ts";
import type { Team } from "../store/team.ts";
import { perform } from "./actions.ts";
import { ASSETS } from "./assets.ts";
import { Guard, SECURITY_HEADERS } from "./guard.ts";
import { updates } from "./updates.ts";

function reply(body: BodyInit, type: string, status = 200): Response {
  return new Response(body, { status, headers: { ...SECURITY_HEADERS, "content-type": `${type}; charset=utf-8` } });
}

function eventStream(team: Team, query: URLSearchParams, closing: AbortSignal): Response {
  const left = new AbortController();
  const events = updates(team, query, AbortSignal.any([closing, left.signal]));
  const stream = new ReadableStream({
    async pull(controller): Promise<void> {
      const { done, value } = await events.next();
      if (left.signal.aborted) return;
      if (done) controller.close();
      else controller.enqueue(new TextEncoder().encode(`data: ${value}\n\n`));
    },
    async cancel(): Promise<void> {
      left.abort();
      await events.return();
    },
  }, { highWaterMark: 0 });
  return reply(stream, "text/event-stream");
}

async function route(team: Team, request: Request, root: string, closing: AbortSignal): Promise<Response> {
  const { pathname, searchParams } = new URL(request.url);
  if (!pathname.startsWith(root)) return new Response(null, { status: 303, headers: { location: root } });
  const path = pathname.slice(root.length);
  if (request.method === "POST" && path === "act") {
    return reply(JSON.stringify(await perform(team, await request.json(), closing)), "application/json");
  }
  if (request.method !== "GET") return reply("Only actions are posted.", "text/plain", 405);
  // Watching a folder creates it, which must not bring a removed team back.
  if (path === "updates" && exists(team.paths.folder)) return eventStream(team, searchParams, closing);
  const asset = ASSETS.get(path);
  return asset ? reply(asset.text, asset.type) : reply("There is nothing here.", "text/plain", 404);
}

function listen(port: number, handler: Deno.ServeHandler): Deno.HttpServer<Deno.NetAddr> {
  const onError = (error: unknown): Response => reply(asRefusal(error).message, "text/plain", 400);
  try {
    return Deno.serve({ hostname: "127.0.0.1", port, onListen: () => {}, onError }, handler);
  } catch (error) {
    if (!(error instanceof Deno.errors.AddrInUse)) throw error;
    throw new Refusal("port-in-use", `port ${port} is in use`, "Choose another --port, or leave it out.");
  }
}

/** Serves the selected team's dashboard on loopback. Port 0 means any free one. */
export async function serveDashboard(context: Context, port: number): Promise<Dashboard> {
  const team = await context.team();
  const guard = new Guard();
  const root = `/${guard.token}/`;
  const closing = new AbortController();
  const server = listen(port, (request) => {
    const refused = guard.objection(request);
    return refused ? reply(refused, "text/plain", 403) : route(team, request, root, closing.signal);
  });
  const origin = `http://127.0.0.1:${server.addr.port}`;
  return {
    url: origin + root,
    oneTimeUrl: `${origin}/${guard.ticket}`,
    close(): Promise<void> {
      closing.abort();
      return server.shutdown();
    },
  };
}
