import { readText } from "./files.ts";

/** The value in a JSON file of our own. There is none if the file is missing, or empty, as a power cut can leave it. */
export function readJson<T>(path: string): T | undefined {
  const text = readText(path);
  return text ? JSON.parse(text) : undefined;
}
