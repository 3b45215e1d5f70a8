import { shellCommand } from "./shell.ts";

/**
 * Runs its arguments as the lines of a script. `set -e` ignores a failure before `&&` or after `!`, so each statement
 * first looks at how the one before it ended. The shell's own parser says where one ends: only there can a brace close.
 */
const RUN_LINES = `
tw_script='set -e; tw_passed() { case $1$- in [!0]*e*) echo "[line $2 ended with exit code $1]" >&2;; esac; return $1; }; '
tw_statement= tw_number=0
for tw_line do
  tw_number=$((tw_number + 1))
  [ -n "$tw_statement" ] || tw_script="$tw_script tw_passed \\$? $((tw_number - 1)); "
  tw_script="$tw_script$tw_line\n" tw_statement="$tw_statement$tw_line\n"
  if /bin/sh -n -c "{ :\n$tw_statement}" 2>/dev/null; then tw_statement=; fi
done
exec /bin/sh -c "$tw_script"`;

/** Like `shellCommand`, but several lines stop at the first that fails. Otherwise only the last would count. */
export function shellSteps(text: string, os: typeof Deno.build.os = Deno.build.os): string[] {
  const lines = text.split(/\r?\n/);
  const filled = lines.filter((line) => line.trim() !== "");
  if (filled.length < 2 || os === "windows") return shellCommand(filled.join(" && "), os);
  return [...shellCommand(RUN_LINES, os), "/bin/sh", ...lines];
}
