import type { ToolCallUpdate } from "@agentclientprotocol/sdk";
import { isAbsolute, relative, resolve } from "pathe";
import { isApproved } from "../approval.ts";
import type { Launch } from "../driver.ts";

/** Commands that an editing agent needs to look around, and that ACP agents ask about like any other. */
const LOOKING = ["ls", "pwd", "git status", "git diff", "git log", "git show"];

/** The shell line of a tool call. Some agents give it only as the title. */
export function commandOf({ rawInput, title }: ToolCallUpdate): string {
  const command = (rawInput as { command?: unknown } | undefined)?.command;
  return typeof command === "string" ? command : title ?? "";
}

function staysInside(call: ToolCallUpdate, { cwd, writableDirs = [] }: Launch): boolean {
  const diffs = (call.content ?? []).filter((part) => part.type === "diff");
  const paths = [...call.locations ?? [], ...diffs].map(({ path }) => resolve(cwd, path));
  const inside = (route: string): boolean => route.split("/")[0] !== ".." && !isAbsolute(route);
  return paths.length > 0 && paths.every((path) => [cwd, ...writableDirs].some((dir) => inside(relative(dir, path))));
}

/** Answers an agent's request for permission on the user's behalf. */
export function permits(call: ToolCallUpdate, launch: Launch): boolean {
  const { mode, mcp, allowedCommands = [] } = launch;
  if (mode === "bypass") return true;
  switch (call.kind) {
    case "read":
    case "search":
    case "think":
      return true;
    case "edit":
    case "delete":
    case "move":
      return mode !== "plan" && staysInside(call, launch);
    case "execute":
      return mode === "auto" || (mode === "edit" && isApproved(commandOf(call), [...allowedCommands, ...LOOKING]));
    case "fetch":
      return mode === "auto";
    case "switch_mode":
      return false;
    default: {
      // ACP does not say which server a tool belongs to, but agents put the server's name before the tool's.
      const label = (call.name ?? call.title ?? "").replace(/^mcp[\W_]+/i, "");
      return mode !== "plan" && mcp !== undefined && label.startsWith(mcp.name) &&
        /^(_|[-:]\s?\w+$|\/\w+$)/.test(label.slice(mcp.name.length));
    }
  }
}
