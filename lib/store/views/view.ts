import { type Filter, type Kind, kind, type State } from "../../engine/state.ts";
import { cut } from "../../engine/text.ts";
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

/** A view's text. Unless it is `complete`, it is bounded, and leaves out empty fields. */
export function renderView<T>(state: State, view: View<T>, complete: boolean): string {
  const { codec, filter } = view;
  const total = state.count(codec.kind, filter);
  const fits = complete || total <= SHOWN.records;
  const chosen = fits ? filter : { ...filter, order: "newest" as const, ...view.excerpt, limit: SHOWN.records };
  const records = state.list(codec.kind, chosen);
  if (chosen?.order === "newest") records.reverse();
  if (view.compare) records.sort(view.compare);
  const hasLeftovers = state.count(LEFTOVERS) > 0;
  let text = `# ${inline(view.title)}\n`;
  if (!complete) {
    text += `\n> Written from the ledger; an edit here changes nothing. It shows ${records.length} of ${total}.\n` +
      `> See \`teamwork ${inline(view.command)}\`, or get everything with \`teamwork export DIR\`.\n`;
  }
  for (const record of records) {
    const leftovers = hasLeftovers ? state.get(LEFTOVERS, leftoverId(codec, record)) : undefined;
    const section = withLeftovers(codec.section(record, state), leftovers);
    text += `\n${writeSection(complete ? section : abridged(section), codec.grammar)}`;
  }
  return text;
}
