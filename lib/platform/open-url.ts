import type { Host } from "./host.ts";
import { findExecutable, spawnDetached } from "./process.ts";

const OPENERS: Partial<Record<typeof Deno.build.os, string[]>> = {
  darwin: ["open"],
  windows: ["rundll32", "url.dll,FileProtocolHandler"],
};

/** Opens an address in the user's browser, where the system has a way to. */
export function openUrl(url: string, { cwd, env }: Host): void {
  const opener = OPENERS[Deno.build.os] ?? ["xdg-open"];
  if (findExecutable(opener[0], env)) spawnDetached([...opener, url], { cwd, env });
}
