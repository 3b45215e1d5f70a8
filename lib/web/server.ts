import type { Context } from "../commands/_core/command.ts";
import { Refusal } from "../engine/refusal.ts";
import { teamStatus } from "../supervisor/status.ts";
import { newToken, objection, SECURITY_HEADERS } from "./guard.ts";

/** A running dashboard. */
export interface Dashboard {
  /** It holds the token, so whoever has it can act as the user. */
  url: string;
  close(): Promise<void>;
}

function listen(port: number, handler: Deno.ServeHandler): Deno.HttpServer<Deno.NetAddr> {
  try {
    return Deno.serve({ hostname: "127.0.0.1", port, onListen: () => {} }, handler);
  } catch (error) {
    if (!(error instanceof Deno.errors.AddrInUse)) throw error;
    throw new Refusal("port-in-use", `port ${port} is in use`, "Choose another --port, or leave it out.");
  }
}

/** Serves the selected team's dashboard on loopback. Port 0 means any free one. */
export async function serveDashboard(context: Context, port: number): Promise<Dashboard> {
  const team = await context.team();
  const token = newToken();
  const server = listen(port, async (request) => {
    const refused = objection(request, token);
    if (refused) return new Response(refused, { status: 403, headers: SECURITY_HEADERS });
    return Response.json(await teamStatus(team), { headers: SECURITY_HEADERS });
  });
  return { url: `http://127.0.0.1:${server.addr.port}/${token}/`, close: () => server.shutdown() };
}
