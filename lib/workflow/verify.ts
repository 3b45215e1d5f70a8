import { hashArtifacts } from "../checks/artifacts.ts";
import { runChecks } from "../checks/run-checks.ts";
import type { Identity } from "../engine/actor.ts";
import { CRITERIA, type Criterion, criterionId, resolveCriterion } from "../engine/criteria.ts";
import type { Executed } from "../engine/evidence.ts";
import type { Proof } from "../engine/proof.ts";
import { Refusal } from "../engine/refusal.ts";
import { defined } from "../engine/state.ts";
import { distinctCommands } from "../engine/task-checks.ts";
import { resolveTestRecord, TEST_RECORDS, type TestRecord } from "../engine/test-records.ts";
import {
  admitTestClaim,
  attestCriterion,
  proveCriterion,
  recordTestRun,
  refuseOwnCriterion,
  type TestClaim,
} from "../engine/verification.ts";
import type { Team } from "../store/team.ts";
import { baseFingerprint, type Code, codeAt } from "./fingerprint.ts";

/** How commands are run. */
export interface RunTerms {
  signal?: AbortSignal;
  /** `false` runs a command even if it has passed on this tree before. */
  reuse?: boolean;
  progress?(line: string): void;
}

async function prove(team: Team, command: string, { fingerprint, ...at }: Code, terms: RunTerms): Promise<Proof> {
  terms.progress?.(`running: ${command}`);
  const [executed] = await runChecks(team, { ...at, commands: [command], signal: terms.signal, reuse: terms.reuse });
  return { executed, fingerprint };
}

function changedMeanwhile(id: string): Refusal {
  return new Refusal("changed-meanwhile", `${id} was changed while it was being verified`, "Try again.");
}

/** What `verify` ran: one result for each criterion and test record that has a command. */
export interface Verification {
  results: { id: string; executed: Executed }[];
  passed: boolean;
}

/** Runs the command of every criterion and test record on the base, each command once, and records what it did. */
export async function verify(team: Team, who: Identity, terms: RunTerms = {}): Promise<Verification> {
  // A write, so that an unknown actor is refused before anything runs.
  const commands = await team.write(who, (draft) =>
    distinctCommands([
      ...draft.list(CRITERIA).map(({ check }) => check),
      ...draft.list(TEST_RECORDS).map(({ command }) => command),
    ]));
  const results: Verification["results"] = [];
  const code = commands.length > 0 ? await codeAt(team) : undefined;
  // One at a time, as a person would run them: suites may share a database or a port.
  for (const command of commands) {
    const proof = await prove(team, command, code!, terms);
    const records = await team.write(who, (draft) => [
      ...draft.list(CRITERIA).filter(({ check }) => check === command).map((one) => proveCriterion(draft, one, proof)),
      ...draft.list(TEST_RECORDS).filter((one) => one.command === command).map((one) =>
        recordTestRun(draft, one, proof)
      ),
    ]);
    results.push(...records.map(({ id }) => ({ id, executed: proof.executed })));
  }
  return { results, passed: results.every(({ executed }) => executed.outcome === "pass") };
}

/** Verifies one criterion: by running its check, or if it has none, on the actor's word or a test record's. */
export async function verifyCriterion(
  team: Team,
  who: Identity,
  handle: string,
  { evidence, test, rev, ...terms }: RunTerms & { evidence?: string; test?: string; rev?: string },
): Promise<Criterion> {
  const statement = defined({ text: evidence, rev });
  const { id, check } = await team.write(who, (draft) => {
    const criterion = resolveCriterion(draft, handle);
    refuseOwnCriterion(draft, criterion);
    return criterion;
  });
  const proof = check === null
    ? undefined
    : await prove(team, check, await codeAt(team, rev), { ...terms, reuse: false });
  const base = proof ? "" : await baseFingerprint(team);
  return team.write(who, (draft) => {
    const criterion = draft.get(CRITERIA, criterionId(id));
    if (criterion?.check !== check) throw changedMeanwhile(id);
    if (proof) return proveCriterion(draft, criterion, proof, statement);
    return attestCriterion(draft, criterion, { ...statement, test, base });
  });
}

/** A claim about a test record, with its evidence as it is typed. */
export interface TestRun extends TestClaim, RunTerms {
  evidence?: string;
  rev?: string;
  baseline?: string;
  replay?: string;
  artifacts?: readonly string[];
}

/** Records a run of a test record. To claim a pass for one with a command is to run that command. */
export async function runTestRecord(team: Team, who: Identity, handle: string, run: TestRun): Promise<TestRecord> {
  const { evidence: text, rev, baseline, replay, result } = run;
  const artifacts = run.artifacts && await hashArtifacts(team, run.artifacts);
  const statement = defined({ text, rev, baseline, replay, artifacts });
  const { id, command: recorded } = await team.read((state) => resolveTestRecord(state, handle));
  const code = result === "pass" && (run.command?.trim() || recorded) ? await codeAt(team, rev) : undefined;
  const current = (record: TestRecord | undefined): TestRecord => {
    if (record?.command !== recorded) throw changedMeanwhile(id);
    return record;
  };
  const admitted = await team.write(who, (draft) => {
    const record = current(draft.get(TEST_RECORDS, id));
    const claimed = { ...record, command: admitTestClaim(draft, record, run) };
    return code ? claimed : recordTestRun(draft, claimed, result, statement);
  });
  if (!code) return admitted;
  const { command } = admitted;
  const proof = await prove(team, command!, code, { ...run, reuse: false });
  return team.write(
    who,
    (draft) => recordTestRun(draft, { ...current(draft.get(TEST_RECORDS, id)), command }, proof, statement),
  );
}
