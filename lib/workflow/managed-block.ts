const BEGIN = "<!-- BEGIN teamwork -->";
const END = "<!-- END teamwork -->";

// Markers count only on lines of their own, and a stray BEGIN never pairs with a later block's END:
// either mistake would swallow the user's text.
const BLOCK = new RegExp(`(?<=^\uFEFF?)${BEGIN}[ \t]*\r?\n((?:(?!^${BEGIN})[^])*?)^${END}`, "m");

/** The text between the markers, if the file has a managed block. */
export function blockOf(file: string): string | undefined {
  return BLOCK.exec(file)?.[1];
}

/** The file with its managed block replaced or appended, in the file's own line endings. All else is kept. */
export function withBlock(file: string, body: string): string {
  const newline = /\r?\n/.exec(file)?.[0] ?? "\n";
  const block = [BEGIN, "", ...body.trim().split(/\r?\n/), "", END].join(newline);
  if (BLOCK.test(file)) return file.replace(BLOCK, () => block);
  const gap = file === "" ? "" : newline.repeat(file.endsWith("\n") ? 1 : 2);
  return file + gap + block + newline;
}

/** The file as a reader should get it: all of its text, less the markers. */
export function withoutMarkers(file: string): string {
  return file.replace(BLOCK, "$1");
}

/** The file less its managed block. One that ended with the block is again as it was before that was appended. */
export function withoutBlock(file: string): string {
  const found = BLOCK.exec(file);
  if (!found) return file;
  const after = file.slice(found.index + found[0].length).replace(/^\r?\n/, "");
  const before = file.slice(0, found.index);
  return after === "" ? before.replace(/(?<=\n)\r?\n$/, "") : before + after;
}
