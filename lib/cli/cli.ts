import { isCommandPath, loadCommand } from "../commands/_core/catalog.ts";
import { createContext, type Shape, usageError, validateInput } from "../commands/_core/command.ts";
import { flag, optional, text } from "../commands/_core/fields.ts";
import { block } from "../commands/_core/lines.ts";
import { EXIT, messageOf, Refusal } from "../engine/refusal.ts";
import type { Host } from "../platform/host.ts";
import type { Selection } from "../store/locate.ts";
import { parseInput } from "./parse.ts";
import { render, renderJson } from "./render.ts";
import { hasOption, type Route, route } from "./route.ts";
import type { Terminal } from "./terminal.ts";

/** The options that every command has. A command's own input of the same name wins, and also selects. */
export function commonOptions(): Shape {
  return {
    project: optional(text("The project's folder; by default, the one around the current folder")),
    team: optional(text("The team; by default, the current one")),
    json: flag("Print one JSON value"),
  };
}

async function execute({ path, words }: Route, host: Host, terminal: Terminal): Promise<number> {
  const wantsHelp = hasOption(words, "--help", "-h");
  if (!isCommandPath(path)) {
    const unknown = words.find((word) => !word.startsWith("-"));
    if (unknown && !wantsHelp) throw usageError(path, `there is no command "${`${path} ${unknown}`.trim()}"`);
    terminal.out(render(await (await import("./help.ts")).groupHelp(path), terminal.colour));
    return wantsHelp || path === "" ? EXIT.ok : EXIT.usage;
  }
  const command = await loadCommand(path);
  const extended = { ...command, input: { ...command.input, ...commonOptions(), ...command.input } };
  if (wantsHelp) {
    terminal.out(render((await import("./help.ts")).commandHelp(path, extended), terminal.colour));
    return EXIT.ok;
  }
  const typed = await parseInput(path, extended, words);
  const own = Object.entries(typed).filter(([name]) => name in command.input);
  const input = validateInput(path, command, Object.fromEntries(own));
  const selection = { project: typed.project ?? typed.workspace, team: typed.team } as Selection;
  const result = await command.run(input, createContext(host, selection, terminal.io));
  terminal.out(typed.json ? renderJson(result) : render(command.text(result, input), terminal.colour));
  return command.exitCode?.(result) ?? EXIT.ok;
}

function asRefusal(error: unknown, host: Host): Refusal {
  if (error instanceof Refusal) return error;
  const message = host.env.TEAMWORK_DEBUG && error instanceof Error ? error.stack! : messageOf(error);
  return new Refusal("unexpected", message, "Set TEAMWORK_DEBUG=1 to see where this came from.", EXIT.usage);
}

/** Runs one command line and returns its exit code. */
export async function runCli(argv: readonly string[], host: Host, terminal: Terminal): Promise<number> {
  try {
    return await execute(route(argv), host, terminal);
  } catch (error) {
    const { code, message, hint, exitCode } = asRefusal(error, host);
    const [first, ...rest] = message.split("\n");
    if (hasOption(argv, "--json")) terminal.out(renderJson({ error: { code, message, hint } }));
    else terminal.err(render([`teamwork: ${first}`, ...block(rest.join("\n")), ...block(hint)], false));
    return exitCode;
  }
}
