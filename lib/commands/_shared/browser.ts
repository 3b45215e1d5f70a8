import { openUrl } from "../../platform/open-url.ts";
import type { Context, Dashboard } from "../_core/command.ts";

/** Tells the dashboard's address, and opens it only for a person at a terminal. */
export function announceDashboard({ url, oneTimeUrl }: Dashboard, { io, host }: Context): void {
  io.progress(`Dashboard: ${url}`);
  if (io.ask) openUrl(oneTimeUrl, host);
}
