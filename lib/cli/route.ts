import { ALIASES, commandPaths, isCommandPath } from "../commands/_core/catalog.ts";

/** A command line, split at the command's path. */
export interface Route {
  /** A command, a group, or nothing. */
  path: string;
  words: string[];
  /** The first word that is not part of the path. */
  rest: string | undefined;
}

/** Whether the words, before any `--`, have one of these options. */
export function hasOption(words: readonly string[], ...names: string[]): boolean {
  const end = words.indexOf("--");
  return words.some((word, index) => (end < 0 || index < end) && names.includes(word));
}

function isGroup(path: string): boolean {
  return commandPaths().some((known) => known.startsWith(`${path} `));
}

/** Finds the command's path. The options that every command has may stand before it or inside it. */
export function route(argv: readonly string[]): Route {
  const early: string[] = [];
  let path = "";
  let index = 0;
  for (; index < argv.length; index++) {
    const word = argv[index];
    const typed = path ? `${path} ${word}` : word;
    const longer = ALIASES.get(typed) ?? typed;
    if (word === "--project" || word === "--team") early.push(...argv.slice(index, ++index + 1));
    else if (/^(--json|--help|-h|--(project|team)=.*)$/.test(word)) early.push(word);
    else if (word === "help" && path === "") early.push("--help");
    else if (word === "--version" && path === "") path = "version";
    else if (isCommandPath(longer) || isGroup(longer)) path = longer;
    else break;
  }
  return { path, words: [...early, ...argv.slice(index)], rest: argv[index] };
}
