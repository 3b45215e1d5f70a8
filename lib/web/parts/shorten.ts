import { stripVTControlCharacters } from "node:util";
import { mapTexts } from "../../engine/bounds.ts";
import { cut } from "../../engine/text.ts";

/** How many characters of a line, a paragraph and a whole text the page is sent. */
export const ROOM = { line: 200, paragraph: 2000, text: 20_000 } as const;

/** The start of a text, without the escape sequences that were meant for a terminal. */
export function shorten(text: string, limit: number): string {
  const kept = cut(text, limit);
  return stripVTControlCharacters(kept) + (kept === text ? "" : "…");
}

/** JSON data with every text in it shortened. */
export function shortenAll<T>(data: T, limit: number): T {
  return mapTexts(data, (text) => shorten(text, limit));
}
