import { EXIT, messageOf, Refusal } from "../engine/refusal.ts";
import { writeAll } from "../platform/files.ts";
import { sha256 } from "../platform/sha256.ts";
import type { Finding } from "./privacy-scan.ts";

/** Tells two values apart without holding any part of either. */
export async function fingerprint(value: string): Promise<string> {
  return `sha256:${(await sha256(value)).slice(0, 12)}`;
}

function cell(text: string): string {
  return text.replace(/[\t\r\n]/g, (character) => JSON.stringify(character).slice(1, -1));
}

/** Writes the raw values to a new file that only its owner can read. It leaves no partial file. */
export async function revealTo(path: string, findings: readonly Finding[]): Promise<void> {
  let text = "";
  for (const { location, rule, value } of findings) {
    text += `${[location, rule, await fingerprint(value), value].map(cell).join("\t")}\n`;
  }
  let created = false;
  try {
    using file = Deno.openSync(path, { write: true, createNew: true, mode: 0o600 });
    created = true;
    writeAll(file, new TextEncoder().encode(text));
  } catch (error) {
    if (created) Deno.removeSync(path);
    const hint = "Give --reveal-to a new file in a folder that only you can read.";
    throw new Refusal("cannot-reveal", `cannot create ${path}: ${messageOf(error)}`, hint, EXIT.usage);
  }
}
