import type { Criterion } from "./criteria.ts";
import { isFresh } from "./proof.ts";
import type { State } from "./state.ts";
import { defaultLayers, LAYERS } from "./test-layers.ts";
import { REQUIREMENTS, TEST_RECORDS, type TestRecord } from "./test-records.ts";

/** A test record's status, where a pass on other code than the base's is `stale`. */
export type TestStanding = TestRecord["status"] | "stale";

/** A criterion's status, with what keeps it from counting. */
export type CriterionStanding = Criterion["status"] | "failing" | "stale";

/** How a test record stands against the base with this fingerprint. */
export function testStanding(record: TestRecord, base: string): TestStanding {
  const isStale = record.status === "passing" && record.command !== null && !isFresh(record, record.command, base);
  return isStale ? "stale" : record.status;
}

/** How a criterion stands against the base with this fingerprint. */
export function criterionStanding(state: State, criterion: Criterion, base: string): CriterionStanding {
  if (criterion.status === "open") return criterion.executed ? "failing" : "open";
  if (criterion.check !== null) return isFresh(criterion, criterion.check, base) ? "verified" : "stale";
  if (criterion.test === null) return "verified";
  const record = state.get(TEST_RECORDS, criterion.test);
  return record && testStanding(record, base) === "passing" ? "verified" : "stale";
}

/** One layer of one area that is required, has a record, or both. */
export interface Cell {
  layer: string;
  required: boolean;
  /** The test record's id. */
  id: string | null;
  standing: TestStanding | "missing";
}

/** Each area that is declared or has a test record, with its layers. */
export function coverage(state: State, base: string): { area: string; cells: Cell[] }[] {
  const records = Map.groupBy(state.list(TEST_RECORDS), ({ area }) => area);
  const declared = new Map(state.list(REQUIREMENTS).map(({ area, layers }) => [area, layers]));
  const usual = records.size > 0 ? defaultLayers(state) : [];
  return [...new Set([...declared.keys(), ...records.keys()])].sort().map((area) => ({
    area,
    cells: LAYERS.flatMap((layer): Cell[] => {
      const record = records.get(area)?.find((candidate) => candidate.layer === layer);
      const required = (declared.get(area) ?? usual).includes(layer);
      if (record) return [{ layer, required, id: record.id, standing: testStanding(record, base) }];
      return required ? [{ layer, required, id: null, standing: "missing" }] : [];
    }),
  }));
}
