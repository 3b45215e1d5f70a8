import { commandPaths, loadCommand } from "../commands/_core/catalog.ts";
import { type AnyCommand, type Shape, spelling } from "../commands/_core/command.ts";
import { factsOf } from "../commands/_core/fields.ts";
import { type Lines, paint } from "../commands/_core/lines.ts";

/** The commands of a group, or of the whole program. */
export async function groupHelp(group: string): Promise<Lines> {
  const paths = commandPaths().filter((path) => group === "" || path.startsWith(`${group} `));
  return await Promise.all(paths.map(async (path) => [`  ${path}`, (await loadCommand(path)).summary]));
}

/** One command's usage, options and examples. */
export function commandHelp(path: string, command: AnyCommand): Lines {
  const fields = Object.entries(command.input as Shape).map(([name, field]) => ({ name, ...factsOf(field) }));
  const args = (command.args ?? []).map((name) => spelling(command, name));
  return [
    command.summary,
    command.details,
    "",
    `${paint("bold", "Usage")}: teamwork ${[path, ...args].join(" ")} [options]`,
    ...fields.map(({ name, help }) => [`  ${spelling(command, name)}`, help]),
    "",
    paint("bold", "Examples"),
    ...command.examples.map((example) => `  ${example}`),
  ];
}
