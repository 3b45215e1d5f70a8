import type { Artifact, Attested } from "../../engine/evidence.ts";
import { type Draft, put } from "../../engine/state.ts";
import { collapse } from "../../engine/text.ts";
import type { Grammar, Section } from "../views/markdown.ts";
import { type Codec, leftoverId, LEFTOVERS, type Leftovers } from "../views/view.ts";
import { readSections } from "./sections.ts";

/** One record as the Python tool wrote it. */
export class Source {
  /** The id that it gets here, which differs from `section.id` if that was taken. */
  id: string;
  readonly #values: Map<string, string>;

  constructor(readonly section: Required<Section>, readonly file: string) {
    this.id = section.id;
    this.#values = new Map(section.fields);
  }

  /** A field's last value; `missing` if it is not there. */
  text(name: string, missing = ""): string {
    return this.#values.get(name) ?? missing;
  }

  /** A field that may be empty, or `-` for empty. */
  optional(name: string): string | null {
    return ["", "-"].includes(this.text(name)) ? null : this.text(name);
  }

  list(name: string): string[] {
    return this.text(name).split(",").map((item) => item.trim()).filter(Boolean);
  }

  integer(name: string, usual = 0): number {
    return /^-?\d{1,15}$/.test(this.text(name)) ? Number(this.text(name)) : usual;
  }

  isYes(name: string): boolean {
    return /^(yes|true|1)$/i.test(this.text(name));
  }

  /** One of the words that we know, in any letter case. */
  choice<const T extends string>(name: string, words: readonly T[]): T | undefined {
    return words.find((word) => word.toLowerCase() === this.text(name).toLowerCase());
  }

  time(name: string, now: string): string {
    return timeOf(this.text(name), now);
  }

  /** References of the form `path:hash:bytes`. They hold only the first 16 digits of the hash. */
  artifacts(name: string): Artifact[] {
    return [...this.text(name).matchAll(/(?:^|, )(.+?):([0-9a-f]{16}):(\d{1,15})(?=, |$)/g)]
      .map(([, path, sha256, bytes]) => ({ path, sha256, bytes: Number(bytes) }));
  }

  /** The items under a `###` heading. */
  part(heading: string): string[] {
    return this.section.parts.filter(([name]) => name === heading).flatMap(([, items]) => items);
  }
}

/** A day as its start in UTC, so that it shows as the same day; a time of day as local time; anything else as now. */
export function timeOf(text: string, now: string): string {
  const time = /^\d{4}-\d\d-\d\d(T[\d:.]+Z?)?$/.test(text) ? Date.parse(text) : NaN;
  return Number.isNaN(time) ? now : new Date(time).toISOString();
}

/** The records of a file. */
export function sourcesIn(file: string, text: string | undefined, grammar: Grammar): Source[] {
  return readSections(text ?? "", grammar).map((section) => new Source(section, file));
}

/** `T-1` as `T-0001`. */
export function paddedId(id: string): string {
  return id.replace(/-0*(\d+)$/, (_, digits) => `-${digits.padStart(4, "0")}`);
}

/** Gives each record an id of its own. The first with an id keeps it, and the others follow the highest. */
export function renumbered(sources: Source[]): Source[] {
  const numberOf = ({ id }: Source): number => Number(/-0*(\d{1,14})$/.exec(id)?.[1] ?? NaN);
  let highest = sources.reduce((most, source) => Math.max(most, numberOf(source) || 0), 0);
  const taken = new Set<number>();
  for (const source of sources) {
    const number = Number.isNaN(numberOf(source)) || taken.has(numberOf(source)) ? ++highest : numberOf(source);
    taken.add(number);
    source.id = paddedId(source.id.replace(/\d+$/, String(number)));
  }
  return sources;
}

/** Nothing that the Python tool recorded was run by it, so all of it is someone's word. */
export function attested(by: string | null, text: string, rest: Partial<Attested> = {}): Attested {
  return { kind: "attested", by: by ?? "unknown", text: text.replace(/^attested by \S+: /, ""), ...rest };
}

function leftoversOf({ id, section }: Source, ours: Section): Leftovers {
  const own = new Map(ours.fields);
  const written = new Set(ours.fields.map(([name, value]) => `${name}: ${collapse(value)}`));
  const fields: Leftovers["fields"] = [];
  for (const [name, value] of new Map(section.fields)) {
    const isKept = own.has(name) ? value === "" || written.has(`${name}: ${collapse(value)}`) : false;
    if (isKept || (value === "" && name === "forced")) continue;
    // A view must not show a status that the commands do not.
    fields.push(
      name === "status" && value !== "" && own.has(name)
        ? ["imported_status", value, ""]
        : [name, value, own.get(name) ?? ""],
    );
  }
  if (!section.id.startsWith(id) && section.id !== "") fields.push(["imported_id", section.id, ""]);
  const parts = section.parts.filter(([heading]) => !ours.parts?.some(([name]) => name === heading));
  return { fields, parts, body: ours.body === undefined ? section.body : "" };
}

/** Records an imported record, with all that its source said and its view would not. */
export function recordImport<T extends object>(draft: Draft, codec: Codec<T>, source: Source, record: T): void {
  const id = codec.recordId(record);
  const changes = [put(codec.kind, id, record)];
  const leftovers = leftoversOf(source, codec.section(record, draft));
  if (leftovers.fields.length + leftovers.parts.length + leftovers.body.length > 0) {
    changes.push(put(LEFTOVERS, leftoverId(codec, record), leftovers));
  }
  const role = (record as { role?: string }).role;
  draft.record({ action: `import.${codec.kind.name}`, target: id, role, detail: `from ${source.file}` }, ...changes);
}
