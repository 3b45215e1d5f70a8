import { isCommandPath, loadCommand } from "../commands/_core/catalog.ts";
import { createContext } from "../commands/_core/command.ts";
import { WORKSPACE } from "../commands/_core/fields.ts";
import { block } from "../commands/_core/lines.ts";
import { asRefusal, EXIT, type Refusal } from "../engine/refusal.ts";
import type { Host } from "../platform/host.ts";
import type { Selection } from "../store/locate.ts";
import { withCommonOptions } from "./common-options.ts";
import { parseInput } from "./parse.ts";
import { render, renderJson } from "./render.ts";
import { hasOption, type Route, route } from "./route.ts";
import type { Terminal } from "./terminal.ts";

async function showHelp({ path, words, rest }: Route, terminal: Terminal): Promise<number> {
  const help = await import("./help.ts");
  if (!isCommandPath(path) && rest !== undefined) throw help.unknownCommand(path, rest);
  const lines = isCommandPath(path) ? help.commandHelp(path, await loadCommand(path)) : await help.groupHelp(path);
  terminal.out(await render(lines, terminal));
  return path === "" || hasOption(words, "--help", "-h") ? EXIT.ok : EXIT.usage;
}

async function execute(route: Route, host: Host, terminal: Terminal): Promise<number> {
  const { path, words } = route;
  if (!isCommandPath(path) || hasOption(words, "--help", "-h")) return showHelp(route, terminal);
  const command = await loadCommand(path);
  const typed = await parseInput(path, withCommonOptions(command), words);
  const input = Object.fromEntries(Object.entries(typed).filter(([name]) => name in command.input));
  const project = typed.project ?? (command.input.workspace === WORKSPACE ? typed.workspace : undefined);
  const selection = { project, team: typed.team } as Selection;
  const result = await command.run(input, createContext(host, selection, terminal.io));
  terminal.out(typed.json ? renderJson(result) : await render(command.text(result, input), terminal));
  return command.exitCode?.(result) ?? EXIT.ok;
}

/** A suggested command would otherwise act on the current team, which may be another. */
function hintFor({ code, hint }: Refusal, argv: readonly string[]): string {
  const [option, joined] = argv.find((word) => /^--team(=|$)/.test(word))?.split(/=(.*)/s) ?? [];
  const team = option && (joined ?? argv[argv.indexOf(option) + 1]);
  const isNeeded = team && code !== "usage" && /teamwork [a-z]/.test(hint) && !hint.includes("--team");
  return isNeeded ? `${hint}\nAdd --team ${team} to it.` : hint;
}

/** Runs one command line and returns its exit code. */
export async function runCli(argv: readonly string[], host: Host, terminal: Terminal): Promise<number> {
  try {
    return await execute(route(argv), host, terminal);
  } catch (error) {
    const refusal = asRefusal(error, Boolean(host.env.TEAMWORK_DEBUG));
    const { code, message, exitCode } = refusal;
    const hint = hintFor(refusal, argv);
    const [first, ...rest] = message.split("\n");
    if (hasOption(argv, "--json")) terminal.out(renderJson({ error: { code, message, hint } }));
    else {terminal.err(
        await render([`teamwork: ${first}`, ...block(rest.join("\n")), ...block(hint)], { colour: false }),
      );}
    return exitCode;
  }
}
