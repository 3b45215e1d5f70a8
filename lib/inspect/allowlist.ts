import { EXIT, Refusal } from "../engine/refusal.ts";
import { unlessMissing } from "../platform/files.ts";
import { decoderFor } from "./text-scan.ts";

/** Reads an allowlist: one regular expression a line, with an optional ` # reason`. */
export function readAllowlist(path: string): RegExp[] {
  const refusal = (message: string, hint: string): Refusal => new Refusal("bad-allowlist", message, hint, EXIT.usage);
  const bytes = unlessMissing(() => Deno.readFileSync(path));
  const text = bytes && decoderFor(bytes)?.decode(bytes);
  if (text === undefined) throw refusal(`there is no text file ${path}`, "Correct --allow.");
  return text.split(/\r\n?|\n/).flatMap((line, index) => {
    const pattern = line.split(/(?:^|\s)#/, 1)[0].trim();
    if (pattern === "") return [];
    try {
      return pattern.startsWith("(?i)") ? new RegExp(pattern.slice(4), "i") : new RegExp(pattern);
    } catch {
      // The error quotes the pattern, which may spell out a secret.
      const hint = "Put a backslash before each of ( ) [ ] { } * + ? that stands for itself.";
      throw refusal(`line ${index + 1} of ${path} is not a regular expression`, hint);
    }
  });
}
