import { type Actor, type Identity, resolveActor } from "../engine/actor.ts";
import type { Change, Draft, Entry } from "../engine/state.ts";
import { collapse, cut } from "../engine/text.ts";
import { hasherFor } from "../platform/sha256.ts";
import type { IndexDatabase } from "./index-database.ts";
import { IndexState } from "./index-state.ts";
import type { IndexWriter } from "./index-writer.ts";
import type { Head } from "./ledger-file.ts";
import { type LedgerRecord, seal } from "./ledger-record.ts";

const DETAIL_LIMIT = 400;
const PIECE_CHARACTERS = 1 << 18;

/** Collects one command's records. Each is applied to the uncommitted index at once, so that later reads see it. */
export class IndexDraft extends IndexState implements Draft {
  readonly actor: Actor;
  readonly #records: Omit<LedgerRecord, "hash">[] = [];

  constructor(database: IndexDatabase, writer: IndexWriter, head: Head, now: string, identity: Identity) {
    super(database, writer, head, now);
    this.actor = resolveActor(this, identity);
  }

  get isEmpty(): boolean {
    return this.#records.length === 0;
  }

  record({ action, target, detail = "", role, rev = "" }: Entry, ...changes: Change[]): void {
    const record = {
      action,
      actor: this.actor.name,
      changes,
      detail: cut(collapse(detail.slice(0, DETAIL_LIMIT * 16)), DETAIL_LIMIT),
      n: this.head.n + this.#records.length + 1,
      prev: "",
      rev,
      role: role ?? (this.actor.role === "system" ? "" : this.actor.role),
      target,
      ts: this.now,
    };
    this.#records.push(record);
    this.writer.apply(record, changes);
  }

  /** Chains the records into the text to append, in pieces, and gives the head that it leads to. */
  async seal(): Promise<{ pieces: string[]; head: Head }> {
    const hasher = await hasherFor(this.#records.length);
    const n = this.head.n + this.#records.length;
    const pieces = [""];
    let { hash } = this.head;
    for (const record of this.#records) {
      const sealed = await seal({ ...record, prev: hash, more: record.n < n || undefined }, hasher);
      if (pieces[pieces.length - 1].length > PIECE_CHARACTERS) pieces.push("");
      pieces[pieces.length - 1] += sealed.line;
      hash = sealed.hash;
    }
    return { pieces, head: { n, hash } };
  }
}
