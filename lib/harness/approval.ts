/** Plain or quoted words that a shell passes on as they are, and the redirection of errors to output. */
const INERT_ARGUMENTS = /^(?: +(?:2>&1|(?:[\w@%+=:,./-]|'[^']*'|"[^"$`\\]*")+))* */;

/**
 * Whether a shell line runs approved commands and nothing else. An approved command may take further arguments, and
 * several may be joined with `&&`.
 */
export function isApproved(line: string, approved: readonly string[]): boolean {
  const text = line.trim();
  return approved.map((command) => command.trim()).some((command) => {
    if (!command || !text.startsWith(command)) return false;
    const rest = text.slice(command.length).replace(INERT_ARGUMENTS, "");
    return rest === "" || (rest.startsWith("&&") && isApproved(rest.slice(2), approved));
  });
}

/** The script inside `/bin/bash -c SCRIPT`, which is how codex words a command. Any other line comes back whole. */
export function unwrapShell(line: string): string {
  const word =
    /^(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/bin\/(?:ba|z)?sh -l?c ((?:'[^']*'|"(?:[^"\\]|\\.)*"|[^\s'"\\])+)$/s
      .exec(line)?.[1];
  return word?.replace(
    /'([^']*)'|"((?:[^"\\]|\\.)*)"/gs,
    (_, single?: string, double?: string) => single ?? double!.replace(/\\(["\\$`])/g, "$1"),
  ) ?? line;
}
