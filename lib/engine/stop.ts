import { CRITERIA } from "./criteria.ts";
import { DISPUTES, UNRESOLVED } from "./dispute.ts";
import { launchableAgents, lostPrerequisites, nextStep } from "./next-step.ts";
import { OVERRIDES } from "./override.ts";
import { RED_LINES } from "./red-line.ts";
import { coverage, criterionStanding, testStanding } from "./standing.ts";
import type { Filter, Kind, State } from "./state.ts";
import { OPEN, type Task, TASKS } from "./task.ts";
import { TEST_RECORDS } from "./test-records.ts";
import { cut, sample } from "./text.ts";

/** Why the team may not stop yet, and the command that clears it. */
export interface Reason {
  code: string;
  message: string;
  command: string;
}

/** How many reasons of one kind are spelled out by default. */
const REASONS_PER_KIND = 5;

const VERIFY = "teamwork verify";
const TITLE_LENGTH = 80;

/** The first reasons of one kind, and how many there are in all. */
interface Group {
  code: string;
  reasons: Omit<Reason, "code">[];
  total?: number;
}

function criteria(state: State, base: string): Group[] {
  const all = state.list(CRITERIA);
  if (all.length === 0) {
    const command = 'teamwork criteria add --text "what must hold" --check "COMMAND"';
    return [{ code: "no-criteria", reasons: [{ message: "there is no acceptance criterion", command }] }];
  }
  const reasons = all.flatMap((criterion) => {
    const { id, text, check, test } = criterion;
    const standing = criterionStanding(state, criterion, base);
    const runs = check ?? (test && state.get(TEST_RECORDS, test)?.command);
    const command = runs ? VERIFY : `teamwork criteria verify ${id} --evidence "what shows it"`;
    return standing === "verified" ? [] : [{ message: `${id} is ${standing}: ${cut(text, TITLE_LENGTH)}`, command }];
  });
  return [{ code: "criterion", reasons }];
}

function tests(state: State, base: string): Group[] {
  const unproven = state.list(TEST_RECORDS).flatMap((record) => {
    const { id, key } = record;
    const standing = testStanding(record, base);
    const command = record.command ? VERIFY : `teamwork tests run ${id} --result pass --evidence "what shows it"`;
    return standing === "passing" ? [] : [{ message: `${id} is ${standing}: ${cut(key, TITLE_LENGTH)}`, command }];
  });
  const gaps = coverage(state, base).flatMap(({ area, cells }) =>
    cells.filter(({ standing }) => standing === "missing").map(({ layer }) => ({
      message: `${cut(area, TITLE_LENGTH)} requires a test record in the ${layer} layer`,
      // An area is free text, and must not become shell syntax in a command that someone pastes.
      command: `teamwork tests add --layer ${layer} --area ${/^\w[\w./:-]{0,79}$/.test(area) ? area : "AREA"} ` +
        '--no-owner-check --command "COMMAND"',
    }))
  );
  return [{ code: "test", reasons: unproven }, { code: "missing-layer", reasons: gaps }];
}

function describeOpen(state: State, task: Task): string {
  const lost = lostPrerequisites(state, task);
  const waits = lost.length > 0 ? `, and waits for ${sample(lost)}, which will never be done` : "";
  return `${task.ref} is ${task.status}${waits}: ${cut(task.title, TITLE_LENGTH)}`;
}

function openRecords(state: State, limit: number, moved: readonly string[]): Group[] {
  const group = <T>(code: string, kind: Kind<T>, filter: Filter, explain: (record: T) => [string, string]): Group => ({
    code,
    total: state.count(kind, filter),
    reasons: state.list(kind, { ...filter, limit }).map(explain).map(([message, command]) => ({ message, command })),
  });
  const crew = launchableAgents(state);
  return [
    group("open-task", TASKS, { status: OPEN, order: "priority" }, (task) => [
      describeOpen(state, task),
      nextStep(state, crew, task, moved.includes(task.ref)),
    ]),
    group("dispute", DISPUTES, { status: UNRESOLVED }, ({ id, status, title }) => [
      `dispute ${id} is ${status}: ${cut(title, TITLE_LENGTH)}`,
      `teamwork dispute resolve ${id} --decision "the ruling"`,
    ]),
    group("red-line", RED_LINES, { status: "open" }, ({ id, action }) => [
      `red line ${id} is open: ${cut(action, TITLE_LENGTH)}`,
      `teamwork redline close ${id}`,
    ]),
    group("force", OVERRIDES, { status: "unaccepted" }, ({ id, agent, target, reason }) => [
      `${agent} forced a gate of ${cut(target, TITLE_LENGTH)}, which is not accepted: ${cut(reason, TITLE_LENGTH)}`,
      `teamwork audit --accept ${id}`,
    ]),
  ];
}

/**
 * Every reason to continue that the state holds; the ledger's own soundness is not among them. `base` is the
 * fingerprint of the base's code. Past `limit` reasons of one kind, one more counts the rest; 0 spells out all.
 * `moved` are the refs of the tasks whose branch is not at the commit that they submitted.
 */
export function reasonsToContinue(
  state: State,
  base: string,
  limit = REASONS_PER_KIND,
  moved: readonly string[] = [],
): Reason[] {
  return [...criteria(state, base), ...tests(state, base), ...openRecords(state, limit, moved)].flatMap((group) => {
    const shown = group.reasons.slice(0, limit || undefined);
    const rest = (group.total ?? group.reasons.length) - shown.length;
    const more = rest > 0 ? [{ message: `... and ${rest} more like that`, command: "teamwork loop --full" }] : [];
    return [...shown, ...more].map((reason) => ({ code: group.code, ...reason }));
  });
}
