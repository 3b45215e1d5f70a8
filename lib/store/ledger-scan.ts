import { type Change, type Kind, kind } from "../engine/state.ts";
import { hasherFor } from "../platform/sha256.ts";
import type { Head, Position } from "./ledger-file.ts";
import { readLines } from "./ledger-lines.ts";
import { changesOf, isIntact, type LedgerRecord, parseRecord } from "./ledger-record.ts";

/** A place where the chain does not hold. */
export interface Damage {
  /** Binds the place to the very bytes found there, so that accepting one edit does not accept the next. */
  id: string;
  /** The number of the record at or before which it lies. */
  n: number;
  problem: string;
  /** Whether state may have been changed or lost. Records of the Python tool carry none. */
  affectsState: boolean;
}

/** Damage that `ledger repair` has put on record. */
export const ACCEPTED_DAMAGE: Kind<Damage> = kind<Damage>("ledger-damage");

/** Damage that an import found, but that the chain itself no longer shows. */
export const INHERITED_DAMAGE: Kind<Damage> = kind<Damage>("ledger-inherited-damage");

export interface Scan {
  /** The end of the last whole command. Anything after it was never committed. */
  end: Position;
  /** The last record is whole but for its line feed. */
  lacksLineFeed: boolean;
  /** Damage that no repair has accepted. */
  damage: Damage[];
  accepted: Damage[];
}

export interface ScanRange {
  from: Position;
  to: number;
  /** What the ledger is known to have reached. */
  head: Head | undefined;
}

const TYPICAL_RECORD_BYTES = 500;

/**
 * Verifies the chain in bounded memory, handing each readable record to `visit`.
 * The records of an unfinished last command are visited too: compare `end.offset` with `to`.
 */
export async function scanLedger(
  path: string,
  { from, to, head }: ScanRange,
  visit: (record: LedgerRecord, changes: Change[], n: number) => void = () => {},
): Promise<Scan> {
  const hasher = await hasherFor((to - from.offset) / TYPICAL_RECORD_BYTES);
  const damage = new Map<string, Damage>();
  const accepted: Damage[] = [];
  // What the current command says of damage counts only once that command is whole.
  const inherited: Damage[] = [];
  const accepting: Damage[] = [];
  let { n, hash } = from;
  let end = from;
  let lacksLineFeed = false;
  let carriesState = from.n > 0;
  const report = async (at: number, problem: string, text: string, affectsState: boolean): Promise<void> => {
    const id = `${at}:${(await hasher(text)).slice(0, 16)}`;
    damage.set(id, { id, n: at, problem, affectsState });
  };

  for (const line of readLines(path, from.offset, to)) {
    const record = parseRecord(line.text);
    if (!record) {
      if (line.text.trim() === "") {
        if (line.terminated && end.n === n) end = { ...end, offset: line.end };
        continue;
      }
      // A crash leaves a partial line, and a power cut NUL bytes. Without a head only the last line can be either.
      const isTorn = !line.terminated || (line.text.includes("\0") && (head !== undefined || line.end === to));
      if (isTorn && end.n >= (head?.n ?? 0)) break;
      await report(n + 1, `the line after record ${n} is not a JSON object`, line.text, carriesState);
      continue;
    }
    n++;
    carriesState ||= record.changes !== undefined;
    if ((record.prev ?? "") !== hash) {
      await report(n, `record ${n} does not follow the one before it`, hash + line.text, carriesState);
    } else if (!await isIntact(line.text, record, hash, hasher)) {
      await report(n, `record ${n} was altered`, line.text, carriesState);
    }
    hash = typeof record.hash === "string" ? record.hash.toWellFormed() : "";
    if (n === head?.n && hash !== head.hash) {
      await report(n, `record ${n} is not the one that was committed`, head.hash, carriesState);
    }
    const changes = changesOf(record);
    for (const change of changes) {
      if (change.op !== "put") continue;
      if (change.kind === INHERITED_DAMAGE.name) inherited.push(change.value as unknown as Damage);
      if (change.kind === ACCEPTED_DAMAGE.name) accepting.push(change.value as unknown as Damage);
    }
    visit(record, changes, n);
    if (!record.more) {
      for (const found of inherited.splice(0)) damage.set(found.id, found);
      for (const found of accepting.splice(0)) {
        damage.delete(found.id);
        accepted.push(found);
      }
      end = { offset: line.end, n, hash };
      lacksLineFeed = !line.terminated;
    }
  }
  if (head && end.n < head.n) {
    await report(end.n + 1, `the ledger ends at record ${end.n}, but ${head.n} were committed`, head.hash, true);
  }
  return { end, lacksLineFeed, damage: [...damage.values()], accepted };
}
