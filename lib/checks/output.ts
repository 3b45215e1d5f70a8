import { relative } from "pathe";
import type { Artifact, Executed } from "../engine/evidence.ts";
import { readText, replaceFile } from "../platform/files.ts";
import { sha256 } from "../platform/sha256.ts";
import type { Team } from "../store/team.ts";

const TAIL_LINES = 60;
const TAIL_CHARACTERS = 4000;

/** Saves a command's output in the team folder, under its own hash. */
export async function saveOutput(team: Team, text: string): Promise<Artifact> {
  const bytes = new TextEncoder().encode(text);
  const hash = await sha256(bytes);
  const file = `${team.paths.folder}/Evidence/${hash.slice(0, 32)}.log`;
  replaceFile(file, text);
  return { path: relative(team.project, file), sha256: hash, bytes: bytes.length };
}

/** All that was kept of a command's output, unless its file is gone. */
export function outputOf(team: Team, { output }: Executed): string | undefined {
  return readText(`${team.project}/${output.path}`);
}

/** The end of what a command printed: enough to see why it failed, and little enough for a brief. */
export function outputTail(team: Team, executed: Executed): string {
  const file = `${team.project}/${executed.output.path}`;
  const text = outputOf(team, executed)?.trimEnd();
  if (text === undefined) return `[${file} is gone]`;
  const tail = text.slice(-TAIL_CHARACTERS).split("\n").slice(-TAIL_LINES).join("\n").toWellFormed();
  return tail.length === text.length ? tail : `[the rest is in ${file}]\n${tail}`;
}
