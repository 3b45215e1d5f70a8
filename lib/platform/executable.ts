import { dirname, join, resolve } from "pathe";
import type { Env } from "./host.ts";
import { shellQuote, WINDOWS_SHELL } from "./shell.ts";

type Os = typeof Deno.build.os;

/** What separates the folders of `PATH`. */
export const PATH_DELIMITER: string = Deno.build.os === "windows" ? ";" : ":";

/** The paths at which a program is sought, in order. The current folder is never searched: agents write there. */
export function executableCandidates(name: string, env: Env, os: Os = Deno.build.os): string[] {
  if (os !== "windows") {
    if (name.includes("/")) return [name];
    return (env.PATH ?? "").split(":").filter((folder) => folder.startsWith("/")).map((folder) => `${folder}/${name}`);
  }
  const list = (variable: string): string[] | undefined =>
    Object.entries(env).find(([key]) => key.toUpperCase() === variable)?.[1].replaceAll('"', "").split(";");
  const extensions = (list("PATHEXT") ?? [".com", ".exe", ".bat", ".cmd"]).filter(Boolean).map((e) => e.toLowerCase());
  const files = extensions.some((e) => name.toLowerCase().endsWith(e)) ? [name] : extensions.map((e) => name + e);
  if (/[\\/]/.test(name)) return files;
  return (list("PATH") ?? []).filter((folder) => /^([a-z]:|\\\\)/i.test(folder))
    .flatMap((folder) => files.map((file) => `${folder.replace(/\\$/, "")}\\${file}`));
}

function isExecutable(path: string): boolean {
  try {
    const { isFile, mode } = Deno.statSync(path);
    return isFile && (Deno.build.os === "windows" || (mode! & 0o111) !== 0);
  } catch {
    return false;
  }
}

/** The path of a program on the `PATH` of `env`. Needs read permission. */
export function findExecutable(name: string, env: Env): string | undefined {
  return executableCandidates(name, env).find(isExecutable);
}

/** A program and its arguments, as `Deno.Command` takes them. */
export interface CommandLine {
  program: string;
  args: string[];
  windowsRawArguments?: boolean;
}

/**
 * How Windows starts an argv whose program has been found. npm's `.cmd` shims are stepped over, because `cmd.exe`
 * cannot carry a line break or a long argument; other batch files go through it.
 */
export function windowsCommandLine(argv: readonly string[], readText: (path: string) => string): CommandLine {
  const [program, ...args] = argv;
  const viaShell = (line: string): CommandLine => (
    { program: WINDOWS_SHELL[0], args: [...WINDOWS_SHELL.slice(1), `"${line}"`], windowsRawArguments: true }
  );
  const isShell = /(^|\\)cmd\.exe$/i.test(program) && args.slice(0, -1).join() === WINDOWS_SHELL.slice(1).join();
  if (isShell) return viaShell(args.at(-1)!);
  if (!/\.(cmd|bat)$/i.test(program)) return { program, args };
  const shim = readText(program);
  const target = /"%dp0%\\([^"]+)"\s+%\*/.exec(shim)?.[1];
  if (target?.endsWith(".exe")) return { program: join(dirname(program), target), args };
  if (target && shim.includes('"_prog=node"')) {
    return { program: "node", args: [join(dirname(program), target), ...args] };
  }
  return viaShell(argv.map((word) => shellQuote(word, "windows")).join(" "));
}

/** Turns an argv into what this system can start. */
export function commandLine(argv: readonly string[], env: Env, cwd: string): CommandLine {
  const [program, ...args] = argv;
  if (Deno.build.os !== "windows") return { program, args };
  const found = findExecutable(/[\\/]/.test(program) ? resolve(cwd, program) : program, env);
  return windowsCommandLine([found ?? program, ...args], Deno.readTextFileSync);
}
