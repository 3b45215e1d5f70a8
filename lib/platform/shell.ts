type Os = typeof Deno.build.os;

/** What precedes a command line that Windows's shell is to run. */
export const WINDOWS_SHELL: readonly string[] = ["cmd.exe", "/d", "/s", "/c"];

/** The argv that runs a command line in the system's shell. */
export function shellCommand(text: string, os: Os = Deno.build.os): string[] {
  return os === "windows" ? [...WINDOWS_SHELL, text] : ["/bin/sh", "-c", text];
}

/** Quotes text so that the system's shell reads it as one word. Pass `"linux"` for a remote POSIX shell. */
export function shellQuote(word: string, os: Os = Deno.build.os): string {
  if (os !== "windows") return /^[\w@+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
  if (/[\r\n]/.test(word)) throw new RangeError("cmd.exe cannot pass a line break in an argument");
  if (/^[\w@+:./\\-]+$/.test(word)) return word;
  // A doubled quote keeps cmd.exe inside the quotation. Only `%` acts there, so it is escaped outside.
  const quoted = (part: string): string => `"${part.replace(/(\\*)"/g, '$1$1""').replace(/\\+$/, "$&$&")}"`;
  return word.split("%").map(quoted).join("^%");
}

/** Whether an exit code is how sh or cmd.exe says that a program is missing or cannot be started. */
export function meansCannotRun(code: number): boolean {
  return [126, 127, 9009].includes(code);
}
