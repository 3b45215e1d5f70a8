import { MEMORIES, type Memory, type MemoryHits, type MemorySearch } from "../engine/memory.ts";
import type { Fields } from "../engine/state.ts";
import type { IndexDatabase, Value } from "./index-database.ts";

/** The part of the index's schema that makes memory searchable. */
export const SEARCH_SCHEMA = `
CREATE TABLE memories(seq INTEGER PRIMARY KEY, ref UNIQUE, role, layer, weight);
CREATE VIRTUAL TABLE memory_words USING fts5(
  label, text, content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2'
);`;

// Thai, kana, Han and Hangul mark no word boundaries, so each character is indexed as a word of its own.
const UNSPACED = /([\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\u{20000}-\u{3ffff}]+)/gu;
const MAX_TERMS = 64;
const SHORTEST_PREFIX = 3;

function spaced(text: string): string {
  return text.toWellFormed().normalize("NFKC").replace(UNSPACED, (run) => ` ${[...run].join(" ")} `);
}

/** Keeps the search tables in step with one changed record. `after` is absent when it was deleted. */
export function followSearch(database: IndexDatabase, kind: string, id: string, after: Fields | undefined): void {
  if (kind !== MEMORIES.name) return;
  const old = database.row<{ seq: number }>("DELETE FROM memories WHERE ref = ? RETURNING seq", id);
  if (old) database.run("DELETE FROM memory_words WHERE rowid = ?", old.seq);
  if (!after) return;
  const { role, status, key, text, tags, importance, uses, pinned } = { ...MEMORIES.defaults, ...after } as Memory;
  // At most about twice the least weight: importance decides between like matches, and never buries a better one.
  const weight = 40 + 5 * importance + Math.min(uses, 5) + (pinned ? 10 : 0) - (status === "archived" ? 2 : 0);
  // A replay gets here before an edited ledger is refused, so no field is trusted to have its type.
  database.run("INSERT INTO memories VALUES(NULL, ?, ?, ?, ?)", id, String(role), String(status), weight);
  const sql = "INSERT INTO memory_words(rowid, label, text) VALUES(last_insert_rowid(), ?, ?)";
  database.run(sql, spaced([key, tags].flat().join(" ")), spaced(String(text)));
}

/** Each pair of neighbouring characters, which is how long most words of an unspaced script are. */
function pairs(run: string): string[] {
  const characters = [...run];
  return characters.length === 1 ? characters : characters.slice(1).map((next, at) => `${characters[at]} ${next}`);
}

/** The text as an FTS5 query for any of its words. Each is quoted, so none is an operator. */
function anyWord(text: string): string {
  const terms = text.normalize("NFKC").split(UNSPACED).flatMap((part, at) => {
    if (at % 2 === 1) return pairs(part).map((pair) => `"${pair}"`);
    return part.split(/\s+/).map((word) => word.match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).filter((run) => run.length > 0)
      .map((run) => {
        const last = run[run.length - 1];
        return `"${run.join(" ")}"${last.length >= SHORTEST_PREFIX && !/\d$/.test(last) ? "*" : ""}`;
      });
  });
  return [...new Set(terms)].slice(0, MAX_TERMS).join(" OR ");
}

/** The entries that match, as SQL that gives each a `relevance`, and its parameters. */
function matching(text: string): [sql: string, ...values: Value[]] {
  const query = anyWord(text);
  if (query !== "") {
    const from = "memory_words CROSS JOIN memories ON seq = memory_words.rowid";
    return [`SELECT memories.*, -bm25(memory_words, 2, 1) AS relevance FROM ${from} WHERE memory_words MATCH ?`, query];
  }
  if (text === "") return ["SELECT *, 1 AS relevance FROM memories"];
  // Signs such as `=>` are no words, so only the stored text can tell.
  const from = "memories CROSS JOIN records ON kind = ? AND id = ref";
  return [`SELECT memories.*, 1 AS relevance FROM ${from} WHERE instr(json ->> 'text', ?)`, MEMORIES.name, text];
}

/** Finds memory entries, ranked by BM25 times importance. */
export function searchMemory(database: IndexDatabase, { text, roles, layers, limit }: MemorySearch): MemoryHits {
  const [matches, ...values] = matching(text.toWellFormed().trim());
  const scope = Object.entries({ role: roles, layer: layers }).filter(([, names]) => names !== undefined);
  const where = scope.map(([column]) => `${column} IN (SELECT value FROM json_each(?))`).join(" AND ") || "1";
  const rows = database.rows<{ ref: string; total: number }>(
    `WITH hits AS MATERIALIZED (SELECT ref, seq, relevance * weight AS score FROM (${matches}) WHERE ${where})
     SELECT ref, (SELECT count(*) FROM hits) AS total FROM hits ORDER BY score DESC, seq DESC LIMIT ?`,
    ...values,
    ...scope.map(([, names]) => JSON.stringify(names)),
    limit || -1,
  );
  return { refs: rows.map((row) => row.ref), total: rows[0]?.total ?? 0 };
}
