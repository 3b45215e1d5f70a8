import { type Filter, type Kind, kind, type State } from "../../engine/state.ts";
import { cut } from "../../engine/text.ts";
import type { IndexState } from "../index-state.ts";
import { type Field, type Grammar, inline, type Section, writeSection } from "./markdown.ts";

/** How the records of one kind are written. */
export interface Codec<T> {
  kind: Kind<T>;
  grammar: Grammar;
  recordId(record: T): string;
  section(record: T, state: State): Section;
}

/** One Markdown file. */
export interface View<T = unknown> {
  /** Its path in the team folder. */
  file: string;
  title: string;
  /** The command that lists its records. */
  command: string;
  codec: Codec<T>;
  filter?: Filter;
  /** Which records to show when not all fit; by default, the newest. */
  excerpt?: Filter;
  compare?(one: T, other: T): number;
}

/** What an imported record held that ours has no place for. Its record id is `leftoverId`. */
export interface Leftovers {
  /** Each is written back for as long as our own value of that field is still `ours`. */
  fields: [name: string, value: string, ours: string][];
  parts: NonNullable<Section["parts"]>;
  body: string;
}

export const LEFTOVERS: Kind<Leftovers> = kind<Leftovers>("imported", { fields: [], parts: [], body: "" });

/** The id under which a record's leftovers are kept. */
export function leftoverId<T>(codec: Codec<T>, record: T): string {
  return `${codec.kind.name} ${codec.recordId(record)}.`;
}

/** The day of an ISO time, as the files show it. */
export function day(time: string | null): string {
  return time?.slice(0, 10) ?? "";
}

/** Fields from their names and values; `null` is written as nothing. */
export function fieldsOf(values: Record<string, string | number | null | undefined>): Field[] {
  const fields: Field[] = [];
  for (const name in values) fields.push([name, String(values[name] ?? "")]);
  return fields;
}

function withLeftovers(section: Section, leftovers: Leftovers | undefined): Section {
  if (!leftovers) return section;
  const fields = [...section.fields];
  for (const [name, value, ours] of leftovers.fields) {
    const at = fields.findIndex(([own]) => own === name);
    if (at < 0) fields.push([name, value]);
    else if (fields[at][1] === ours) fields[at] = [name, value];
  }
  const parts = [...section.parts ?? [], ...leftovers.parts];
  return { ...section, fields, parts, body: section.body ?? leftovers.body };
}

const SHOWN = { records: 25, characters: 1_000, items: 20 };

function shortened(text: string): string {
  const kept = cut(text, SHOWN.characters);
  return kept === text ? text : `${kept}... (cut)`;
}

function abridged(section: Section): Section {
  const fields: Field[] = [];
  for (const [name, value] of section.fields) if (value !== "") fields.push([name, shortened(value)]);
  const parts = section.parts?.map(([heading, items]): [string, string[]] => [
    heading,
    items.slice(-SHOWN.items).map(shortened),
  ]);
  return { id: section.id, label: shortened(section.label), fields, parts, body: shortened(section.body ?? "") };
}

function sectionOf<T>(state: State, codec: Codec<T>, record: T): Section {
  return withLeftovers(codec.section(record, state), state.get(LEFTOVERS, leftoverId(codec, record)));
}

function sortedRecords<T>(state: State, { codec, compare }: View<T>, filter: Filter | undefined): T[] {
  const records = state.list(codec.kind, filter);
  return compare ? records.sort(compare) : records;
}

/** A view's text with every record and field, and nothing cut. */
export function completeText<T>(state: State, view: View<T>): string {
  const { codec, filter, title } = view;
  const show = (record: T): string => writeSection(sectionOf(state, codec, record), codec.grammar);
  return [`# ${inline(title)}\n`, ...sortedRecords(state, view, filter).map(show)].join("\n");
}

/** A view's text as the team folder has it: bounded, and without empty fields. */
export function boundedText<T>(state: IndexState, view: View<T>): string {
  const { codec, filter } = view;
  const fits = state.count(codec.kind, filter) <= SHOWN.records;
  const chosen: Filter = fits ? { ...filter } : { order: "newest", ...filter, ...view.excerpt, limit: SHOWN.records };
  const show = (record: T): string => writeSection(abridged(sectionOf(state, codec, record)), codec.grammar);
  const sections = view.compare ? sortedRecords(state, view, chosen).map(show) : state.shown(codec.kind, chosen, show);
  if (!view.compare && chosen.order === "newest") sections.reverse();
  // It gives no total, so that a record which is not shown causes no write.
  const preamble = `# ${inline(view.title)}\n\n` +
    `> Written from the ledger; an edit here changes nothing.${fits ? "" : " Not every record is shown."}\n` +
    `> See \`teamwork ${inline(view.command)}\`, or get everything with \`teamwork export DIR\`.\n`;
  return [preamble, ...sections].join("\n");
}
