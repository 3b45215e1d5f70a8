import { CRITERIA, type Criterion, criterionId, UNVERIFIED } from "./criteria.ts";
import { artifactSuffix, type Attested, describeEvidence } from "./evidence.ts";
import { refuseUnlessForced } from "./override.ts";
import type { Backing, Proof } from "./proof.ts";
import { Refusal } from "./refusal.ts";
import { testStanding } from "./standing.ts";
import { type Draft, type Entry, put } from "./state.ts";
import { isAuthor, TASKS } from "./task.ts";
import { guardNewCommand, resolveTestRecord, TEST_RECORDS, type TestRecord } from "./test-records.ts";

/** What someone says of a result. */
export type Statement = Partial<Omit<Attested, "kind" | "by">>;

function backing(draft: Draft, proof: Proof | null, statement: Statement): Backing {
  const { name: by } = draft.actor;
  const { text = "", baseline, replay, artifacts } = statement;
  const saysSomething = text.trim() || baseline || replay || artifacts?.length;
  const attested: Attested | null = saysSomething ? { kind: "attested", by, ...statement, text } : null;
  return { executed: null, fingerprint: null, ...proof, attested, by, at: draft.now };
}

function entryFor(action: string, target: string, status: string, { executed, attested }: Backing): Entry {
  const detail = `${status}: ${describeEvidence((executed ?? attested)!)}${artifactSuffix(attested?.artifacts)}`;
  return { action, target, detail, rev: executed?.commit ?? attested?.rev };
}

function requireWords({ text }: Statement, id: string, hint: string): void {
  if (!text?.trim()) throw new Refusal("no-evidence", `${id} needs evidence`, hint);
}

function saveCriterion(draft: Draft, criterion: Criterion): Criterion {
  const entry = entryFor("criteria.verify", criterion.id, criterion.status, criterion);
  draft.record(entry, put(CRITERIA, criterionId(criterion.id), criterion));
  return criterion;
}

/** Refuses a verifier of the role that owns the criterion. Nothing forces this. */
export function refuseOwnCriterion({ actor }: Draft, { id, role }: Criterion): void {
  if (actor.role !== role) return;
  throw new Refusal("own-criterion", `the ${role} role owns ${id}, so it cannot verify it`, "Ask another role.");
}

/** Records a run of a criterion's check. Only a pass leaves it verified. */
export function proveCriterion(draft: Draft, criterion: Criterion, proof: Proof, note: Statement = {}): Criterion {
  const status = proof.executed.outcome === "pass" ? "verified" : "open";
  return saveCriterion(draft, { ...criterion, ...UNVERIFIED, ...backing(draft, proof, note), status });
}

function citeTest(draft: Draft, criterion: Criterion, handle: string, base: string): TestRecord {
  const record = resolveTestRecord(draft, handle);
  const standing = testStanding(record, base);
  if (standing !== "passing") {
    throw new Refusal("test-not-passing", `${record.id} is ${standing}`, `Run it: teamwork tests run ${record.id}`);
  }
  if (record.role === criterion.role || record.role === draft.actor.role) {
    const message = `${record.id} belongs to the ${record.role} role, so it is not independent evidence here`;
    throw new Refusal("own-test", message, "Cite a test of a third role, or give --evidence.");
  }
  return record;
}

/** Verifies a criterion that has no check, on another role's word or by a passing test record. */
export function attestCriterion(
  draft: Draft,
  criterion: Criterion,
  { test, base, ...statement }: Statement & { test?: string; base: string },
): Criterion {
  refuseOwnCriterion(draft, criterion);
  const record = test === undefined ? undefined : citeTest(draft, criterion, test, base);
  const said = record
    ? { ...statement, text: `${record.id} (${record.key}) ${statement.text ?? "passes"}` }
    : statement;
  requireWords(said, criterion.id, 'Add --evidence "what shows it", or --test TS-0001.');
  const verified = { ...backing(draft, null, said), status: "verified" as const, test: record?.id ?? null };
  return saveCriterion(draft, { ...criterion, ...verified });
}

/** What someone asks of a test record. */
export interface TestClaim {
  result: "pass" | "fail";
  /** The command to run, in place of the record's. */
  command?: string;
  force?: string;
}

/** Checks who may make this claim, and returns the command that must be run for it, if there is one. */
export function admitTestClaim(
  draft: Draft,
  record: TestRecord,
  { result, force, ...claim }: TestClaim,
): string | null {
  const { actor } = draft;
  const command = claim.command?.trim() || record.command;
  const isFirstCommand = record.command === null && record.status !== "failing" && !actor.launched;
  if (command !== record.command && !isFirstCommand) guardNewCommand(draft, record, force);
  else if (command === null && result === "pass") {
    const task = record.task === null ? undefined : draft.get(TASKS, record.task);
    if (actor.role === record.role || (task && actor.role !== "user" && isAuthor(task, actor))) {
      const message = `${record.id} has no command, so ${actor.name} cannot pass it on its own word`;
      const hint = "Give --command CMD to have it run, or ask another role to attest it.";
      refuseUnlessForced(draft, force, record.id, new Refusal("own-test", message, hint));
    }
  } else if (command !== null && ![record.role, "user"].includes(actor.role)) {
    const message = `the ${record.layer} layer is run by the ${record.role} role, not by ${actor.name}`;
    refuseUnlessForced(
      draft,
      force,
      record.id,
      new Refusal("wrong-role", message, "Ask that role, or run: teamwork verify"),
    );
  }
  return command;
}

/** Records the latest run of a test record: what its command did, or with no `proof`, the result that is claimed. */
export function recordTestRun(
  draft: Draft,
  record: TestRecord,
  outcome: Proof | TestClaim["result"],
  statement: Statement = {},
): TestRecord {
  const proof = typeof outcome === "string" ? null : outcome;
  if (!proof) requireWords(statement, record.id, 'Add --evidence "what shows it".');
  const status = (proof?.executed.outcome ?? outcome) === "pass" ? "passing" : "failing";
  const run: TestRecord = { ...record, ...backing(draft, proof, statement), status };
  draft.record(entryFor("tests.run", run.id, `${run.key} ${status}`, run), put(TEST_RECORDS, run.id, run));
  return run;
}
