import { closest, distance } from "fastest-levenshtein";
import { commandPaths, loadCommand } from "../commands/_core/catalog.ts";
import { type AnyCommand, usageError } from "../commands/_core/command.ts";
import { type Lines, paint } from "../commands/_core/lines.ts";
import type { Refusal } from "../engine/refusal.ts";
import { parametersOf, usageOf } from "./describe.ts";
import { FIRST_STEPS, TOPICS } from "./topics.ts";

const COMMON = paint("dim", "Every command takes --project DIR, --team NAME, --json and --help.");

function overview(): Lines {
  return [
    `${paint("bold", "teamwork")} runs a team of coding agents, and decides for itself what is done.`,
    "",
    ...FIRST_STEPS.map(([usage, purpose]) => [`  ${paint("cyan", usage)}`, purpose]),
    "",
    ...Object.entries(TOPICS).map(([topic, names]) => [`  ${paint("bold", topic)}`, names]),
    "",
    COMMON,
  ];
}

/** The commands of a group, or with no group, an overview of the program. */
export async function groupHelp(group: string): Promise<Lines> {
  if (group === "") return overview();
  const paths = commandPaths().filter((path) => path.startsWith(`${group} `));
  const rows = paths.map(async (
    path,
  ) => [`  ${paint("cyan", path.slice(group.length + 1))}`, (await loadCommand(path)).summary]);
  return [`${paint("bold", "Usage")}: teamwork ${group} COMMAND`, "", ...await Promise.all(rows), "", COMMON];
}

/** One command's usage, options and examples. */
export function commandHelp(path: string, command: AnyCommand): Lines {
  const parameters = parametersOf(command);
  return [
    [[`${command.summary}.`, command.details].filter(Boolean).join(" ")],
    "",
    `${paint("bold", "Usage")}: ${usageOf(path, command)}`,
    parameters.length > 0 && "",
    ...parameters.map(({ label, explanation }) => [`  ${paint("cyan", label)}`, explanation]),
    "",
    paint("bold", command.examples.length > 1 ? "Examples" : "Example"),
    ...command.examples.map((example) => `  ${example}`),
    "",
    COMMON,
  ];
}

/** `; did you mean …?` with the candidates nearest to a mistyped or shortened word, or nothing if none is near. */
export function suggestion(word: string, candidates: readonly string[], prefix = ""): string {
  const typed = word.toLowerCase().slice(0, 40);
  const least = distance(typed, closest(typed, candidates) ?? "");
  const isNear = least <= Math.min(2, typed.replace(/^-+/, "").length - 2);
  const meant = candidates.filter((name) =>
    isNear ? distance(typed, name) === least : name.startsWith(typed) || name.endsWith(` ${typed}`)
  );
  return meant.length > 0 ? `; did you mean ${meant.slice(0, 3).map((name) => prefix + name).join(" or ")}?` : "";
}

/** The refusal of a word that names no command. */
export function unknownCommand(group: string, word: string): Refusal {
  const prefix = group && `${group} `;
  const below = commandPaths().filter((path) => path.startsWith(prefix)).map((path) => path.slice(prefix.length));
  const candidates = [...new Set([...below.map((path) => path.split(" ")[0]), ...below])];
  return usageError(group, `there is no command "${prefix}${word}"${suggestion(word, candidates, prefix)}`);
}
