import type { Identity } from "../../engine/actor.ts";
import { fitting } from "../../engine/bounds.ts";
import { memoryOwners, type Move } from "../../engine/memory-consolidate.ts";
import { memoryOwner, type Remembered } from "../../engine/memory-edit.ts";
import { GLOBAL, type Memory, MEMORY_LAYERS } from "../../engine/memory.ts";
import type { State } from "../../engine/state.ts";
import { clip, collapse, cut, plural, sample } from "../../engine/text.ts";
import type { Team } from "../../store/team.ts";
import { by, choice, flag, integer, list, optional, text } from "../_core/fields.ts";
import { block, type Line, type Lines, paint } from "../_core/lines.ts";

const ENTRY_CHARS = 400;
const LABEL_CHARS = 80;

/** The options that `remember` and `global` share. */
export const NOTE_INPUT = {
  text: text("What to remember"),
  key: optional(text("A name; remembering under it again updates the entry")),
  importance: optional(integer("From 0 to 5; by default 2, or 3 in global memory. An update never lowers it")),
  tags: optional(list("Labels, which recall searches too")),
  pin: flag("Never archive it, and always load it"),
  src: optional(text("Where it was learnt")),
  rev: optional(text("The revision for which it holds")),
};

/** An entry with its text shortened for a list. */
export function clipped(entry: Memory): Memory {
  return { ...entry, text: clip(entry.text, ENTRY_CHARS) };
}

/** An entry as a heading and its text. */
export function entryLines({ ref, status, importance, pinned, key, tags, text, by, src, rev }: Memory): string[] {
  const facts = [status, `importance ${importance}`, pinned && "pinned", by && `by ${by}`, src && `from ${src}`];
  const about = [...facts, rev && `at ${rev}`, tags.map((tag) => `#${tag}`).join(" ")]
    .flatMap((fact) => fact ? cut(fact, LABEL_CHARS) : []);
  return [`${ref}${key ? ` ${cut(key, LABEL_CHARS)}` : ""} ${paint("dim", `(${about.join(", ")})`)}`, ...block(text)];
}

/** The leading entries whose lines fit in so many bytes. */
export function withinBytes(entries: readonly Memory[], bytes: number): Memory[] {
  const encoder = new TextEncoder();
  return fitting(entries, bytes, (entry) => encoder.encode(`${entryLines(entry).join("\n")}\n`).length);
}

function movedNote(moves: readonly Move[], to: Move["to"], verb: string): Line {
  const refs = moves.filter((move) => move.to === to).map((move) => move.ref);
  return refs.length > 0 && `${verb} ${plural(refs.length, "entry", "entries")}: ${sample(refs, 4)}`;
}

/** Says what happened to an entry, and what moved because of it. */
export function writtenLines(verb: string, { entry, moves }: Remembered): Lines {
  const { ref, status, importance, uses, key, text } = entry;
  return [
    `${verb} ${ref} (${status}, importance ${importance}, ${plural(uses, "use")}) ${cut(key ?? collapse(text), 60)}`,
    movedNote(moves, "long", "promoted"),
    movedNote(moves, "archived", "archived"),
  ];
}

/** Who acts on the memory that AGENT names. `global` names no agent. */
export function memoryActor(team: Team, agent: string, by?: string): Identity {
  return team.identity({ by, agent: agent.toLowerCase() === GLOBAL ? undefined : agent });
}

/** The inputs that name one entry. */
export const HANDLE_INPUT = {
  agent: text("The role, an agent of it, or global"),
  handle: text("The entry's id, its key or a part of its text"),
  layer: optional(choice(MEMORY_LAYERS, "Look only in this layer")),
  by: by(),
};

/** The inputs that choose whose memory a report covers. */
export const OWNER_INPUT = {
  agent: optional(text("Only this role's memory, or global")),
  all: flag("Every role and global memory, which is the default"),
};

/** The owners that `OWNER_INPUT` chose. */
export function chosenOwners(state: State, { agent, all }: { agent?: string; all: boolean }): string[] {
  return all || agent === undefined ? memoryOwners(state) : [memoryOwner(state, agent)];
}
