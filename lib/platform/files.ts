import { dirname } from "pathe";

/** The result of a file operation, or `undefined` if there is no such file. */
export function unlessMissing<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (error instanceof Deno.errors.NotFound || error instanceof Deno.errors.NotADirectory) return undefined;
    throw error;
  }
}

/** Whether the system refused an operation. Deno has a class for only some such errors, but words all alike. */
export function isDiskError(error: unknown): error is Error {
  return error instanceof Error && /\(os error \d+\)/.test(error.message);
}

/** The result of a file operation that can be done without, or `undefined` if the system refused it. */
export function unlessDiskFails<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (isDiskError(error)) return undefined;
    throw error;
  }
}

/** Whether a file or folder exists. */
export function exists(path: string): boolean {
  return unlessMissing(() => Deno.statSync(path)) !== undefined;
}

/** A UTF-8 file's text without any byte order mark, or `undefined` if there is no such file. */
export function readText(path: string): string | undefined {
  return unlessMissing(() => new TextDecoder().decode(Deno.readFileSync(path)));
}

/** The names of a folder's sub-folders, sorted; none if it does not exist. */
export function subfolders(path: string): string[] {
  const entries = unlessMissing(() => [...Deno.readDirSync(path)]) ?? [];
  return entries.filter((entry) => entry.isDirectory).map((entry) => entry.name).sort();
}

/** Replaces a file in one step, so that no reader sees half of it. Creates its folder. */
export function replaceFile(path: string, text: string, mode?: number, temporary = `${path}.${Deno.pid}.tmp`): void {
  Deno.mkdirSync(dirname(path), { recursive: true });
  try {
    Deno.writeTextFileSync(temporary, text, { mode });
    Deno.renameSync(temporary, path);
  } catch (error) {
    unlessDiskFails(() => Deno.removeSync(temporary));
    throw error;
  }
}

/** Waits until a folder's entries are on the disk. */
export function syncFolder(path: string): void {
  using folder = Deno.openSync(path);
  folder.syncSync();
}

/** Writes every byte: one `write` may take only some. */
export function writeAll(writer: { writeSync(bytes: Uint8Array): number }, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) written += writer.writeSync(bytes.subarray(written));
}
