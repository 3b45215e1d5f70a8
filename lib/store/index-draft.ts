import { type Actor, type Identity, resolveActor } from "../engine/actor.ts";
import type { Change, Draft, Entry, Event } from "../engine/state.ts";
import { collapse, cut } from "../engine/text.ts";
import { hasherFor } from "../platform/sha256.ts";
import type { IndexDatabase } from "./index-database.ts";
import { IndexState } from "./index-state.ts";
import type { IndexWriter } from "./index-writer.ts";
import type { Head } from "./ledger-file.ts";
import { seal, storedChanges } from "./ledger-record.ts";

const DETAIL_LIMIT = 400;
const PIECE_CHARACTERS = 1 << 18;

/** Collects one command's records. Each is applied to the uncommitted index at once, so that later reads see it. */
export class IndexDraft extends IndexState implements Draft {
  readonly actor: Actor;
  readonly #records: { event: Event; changes: string }[] = [];

  constructor(database: IndexDatabase, writer: IndexWriter, head: Head, now: string, identity: Identity) {
    super(database, writer, head, now);
    this.actor = resolveActor(this, identity);
  }

  get isEmpty(): boolean {
    return this.#records.length === 0;
  }

  record({ action, target, detail = "", role, rev = "" }: Entry, ...changes: Change[]): void {
    const event = {
      n: this.head.n + this.#records.length + 1,
      ts: this.now,
      action,
      actor: this.actor.name.toWellFormed(),
      role: (role ?? (this.actor.role === "system" ? "" : this.actor.role)).toWellFormed(),
      target: target.toWellFormed(),
      detail: cut(collapse(detail.slice(0, DETAIL_LIMIT * 16)), DETAIL_LIMIT).toWellFormed(),
      rev: rev.toWellFormed(),
    };
    const stored = storedChanges(changes);
    this.#records.push({ event, changes: stored.text });
    // The index gets what a replay would read, so that a rebuild changes no answer, not even the order of keys.
    this.writer.apply(event, stored.changes);
  }

  /** Chains the records into the text to append, in pieces, and gives the head that it leads to. */
  async seal(): Promise<{ pieces: Uint8Array[]; head: Head }> {
    const hasher = await hasherFor(this.#records.length);
    const n = this.head.n + this.#records.length;
    const pieces: Uint8Array[] = [];
    let piece = "";
    let { hash } = this.head;
    for (const { event, changes } of this.#records) {
      const sealed = await seal(event, { changes, prev: hash, more: event.n < n }, hasher);
      hash = sealed.hash;
      piece += sealed.line;
      if (piece.length < PIECE_CHARACTERS && event.n < n) continue;
      pieces.push(new TextEncoder().encode(piece));
      piece = "";
    }
    return { pieces, head: { n, hash } };
  }
}
