import manifest from "../../deno.json" with { type: "json" };
import { replaceFile } from "./files.ts";
import { shellQuote } from "./shell.ts";

/** This program's version. */
export const VERSION: string = manifest.version;

/** Set by the build. */
declare const BUNDLED: boolean | undefined;

/** The arguments that start this same program, whether it is a binary, a bundle, a checkout or a package. */
export function selfCommand(): string[] {
  if (Deno.build.standalone) return [Deno.execPath()];
  const run = [Deno.execPath(), "run", "--allow-all", "--quiet"];
  if (typeof BUNDLED !== "undefined") return [...run, "--no-config", Deno.mainModule];
  if (!import.meta.dirname) return [...run, "--no-config", `jsr:${manifest.name}@${VERSION}`];
  return [...run, "--config", `${import.meta.dirname}/../../deno.json`, `${import.meta.dirname}/../../main.ts`];
}

/** Writes a `teamwork` launcher for this program into a folder, so that the folder can go on a PATH. */
export function writeLauncher(folder: string, command: readonly string[] = selfCommand()): void {
  if (Deno.build.os === "windows") {
    replaceFile(
      `${folder}/teamwork.cmd`,
      `@${command.map((word) => `"${word.replaceAll("%", "%%")}"`).join(" ")} %*\r\n`,
    );
  }
  replaceFile(
    `${folder}/teamwork`,
    `#!/bin/sh\nexec ${command.map((word) => shellQuote(word)).join(" ")} "$@"\n`,
    0o755,
  );
}
