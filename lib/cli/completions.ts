import { commandPaths, loadCommand } from "../commands/_core/catalog.ts";
import { withCommonOptions } from "./common-options.ts";
import { parametersOf } from "./describe.ts";

/** What may follow: after a group its commands, after a command its options, after an option its choices. */
async function candidates(): Promise<[after: string, words: string][]> {
  const table = new Map<string, Set<string>>();
  const add = (after: string, ...words: string[]): void =>
    void table.set(after, new Set([...table.get(after) ?? [], ...words]));
  for (const path of commandPaths()) {
    const words = ["teamwork", ...path.split(" ")];
    for (let depth = 1; depth < words.length; depth++) add(words.slice(0, depth).join(" "), words[depth]);
    for (const { name, choices, isArgument } of parametersOf(withCommonOptions(await loadCommand(path)))) {
      add(words.join(" "), ...isArgument ? choices : [name]);
      if (!isArgument && choices.length > 0) add(`${words.join(" ")} ${name}`, ...choices);
    }
  }
  return [...table].map(([after, words]) => [after, [...words].join(" ")]);
}

type Table = Awaited<ReturnType<typeof candidates>>;

// Each script finds the command's path by keeping the typed words that lead to a row of the table.

function posixLookUp(table: Table): string {
  const cases = table.map(([after, words]) => `    '${after}') found='${words}' ;;`).join("\n");
  return `_teamwork_row() {
  case "$1" in
${cases}
    *) return 1 ;;
  esac
}
_teamwork_words() {
  local at=teamwork word last=
  for word in "$@"; do
    [[ $word != -* && $last != --* ]] && _teamwork_row "$at $word" && at="$at $word"
    last=$word
  done
  _teamwork_row "$at $last" || _teamwork_row "$at"
}`;
}

const SCRIPTS = {
  bash: (table: Table): string =>
    `${posixLookUp(table)}
_teamwork() {
  local found
  _teamwork_words "\${COMP_WORDS[@]:1:COMP_CWORD-1}"
  COMPREPLY=($(compgen -W "$found" -- "\${COMP_WORDS[COMP_CWORD]}"))
}
complete -o default -F _teamwork teamwork`,

  zsh: (table: Table): string =>
    `${posixLookUp(table)}
_teamwork() {
  local found
  _teamwork_words "\${(@)words[2,CURRENT-1]}"
  compadd -- \${=found} || _files
}
compdef _teamwork teamwork`,

  fish: (table: Table): string =>
    `function __teamwork_row
  switch $argv[1]
${table.map(([after, words]) => `    case '${after}'; string split -- ' ' '${words}'; return 0`).join("\n")}
  end
  return 1
end
function __teamwork_words
  set -l at teamwork
  set -l last ''
  for word in (commandline -opc)[2..]
    if not string match -q -- '-*' $word; and not string match -q -- '--*' $last; and __teamwork_row "$at $word" >/dev/null
      set at "$at $word"
    end
    set last $word
  end
  __teamwork_row "$at $last"; or __teamwork_row "$at"
end
complete -c teamwork -f -a '(__teamwork_words)'`,

  powershell: (table: Table): string =>
    `Register-ArgumentCompleter -Native -CommandName teamwork -ScriptBlock {
  param($partial, $ast, $cursor)
  $rows = @{
${table.map(([after, words]) => `    '${after}' = '${words}'`).join("\n")}
  }
  $at = 'teamwork'
  $last = ''
  foreach ($element in $ast.CommandElements | Select-Object -Skip 1) {
    if ($element.Extent.EndOffset -ge $cursor) { break }
    $word = $element.Extent.Text
    if ($word -notlike '-*' -and $last -notlike '--*' -and $rows["$at $word"]) { $at = "$at $word" }
    $last = $word
  }
  $found = if ($rows["$at $last"]) { $rows["$at $last"] } else { $rows[$at] }
  $found -split ' ' | Where-Object { $_.StartsWith($partial) }
}`,
};

/** A script that completes commands, options and choices without starting the program. */
export async function completionScript(shell: keyof typeof SCRIPTS): Promise<string> {
  return SCRIPTS[shell](await candidates());
}
