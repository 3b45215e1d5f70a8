import { DISPUTES, UNRESOLVED } from "../engine/dispute.ts";
import { OVERRIDES } from "../engine/override.ts";
import { RED_LINES } from "../engine/red-line.ts";
import { hasRepro } from "../engine/repro-record.ts";
import { agentId, AGENTS, ROLES } from "../engine/roster.ts";
import type { State } from "../engine/state.ts";
import { OPEN, type Task } from "../engine/task.ts";
import { TEAM_SKILLS } from "../engine/team-skill.ts";
import { TEST_RECORDS } from "../engine/test-records.ts";
import { plural, sample } from "../engine/text.ts";
import { type AuditFinding, finding } from "./finding.ts";
import { similarTitles } from "./similar-titles.ts";

const DAY_MS = 86_400_000;

/** What a `done` task should have and does not. The gates allow none of this, but an import can bring it in. */
function missingProof(state: State, task: Task): string[] {
  const { evidence, selfcheck, verdict, review } = task;
  const isOwnVerdict = verdict && task.authors.some((author) => agentId(author) === agentId(verdict.by));
  return [
    evidence.length === 0 && !selfcheck && !verdict && task.result === "" && "evidence",
    review && selfcheck?.result !== "pass" && "a passed self-check",
    review && verdict?.result !== "pass" && "a passed review",
    review && isOwnVerdict && "an independent reviewer",
    task.bug && !hasRepro(state, task.ref) && "a repro of its bug",
    task.land && task.branch !== null && task.mergeCommit === null && "a landing",
  ].filter((missing) => typeof missing === "string");
}

/** The one thing most worth saying about an open task, if any. */
function openTaskFinding(
  task: Task,
  idleDays: number,
  staleDays: number,
  known: Set<string>,
): AuditFinding | undefined {
  const { ref, status, claimedBy } = task;
  if (status === "blocked") return finding("blocked", ref, task.feedback ?? task.title);
  if (status !== "todo" && idleDays >= staleDays) {
    return finding("stale", ref, `${status}, and unchanged for ${plural(Math.floor(idleDays), "day")}`);
  }
  if (claimedBy && !known.has(agentId(claimedBy))) {
    return finding("unknown-holder", ref, `${claimedBy} holds it, but is not on the roster`);
  }
  if (status === "review") return finding("awaiting-review", ref, task.title);
}

/** Tasks that are done without proof, stuck, or alike. */
export function* auditTasks(state: State, tasks: readonly Task[], staleDays: number): Generator<AuditFinding> {
  // A forced gate is reported once, as its override.
  const forced = new Set(state.list(OVERRIDES).map(({ target }) => target));
  for (const task of tasks) {
    const missing = task.status === "done" && !task.skipped && !forced.has(task.ref) ? missingProof(state, task) : [];
    if (missing.length > 0) yield finding("unproven", task.ref, `done without ${missing.join(", ")}`);
  }
  const open = tasks.filter(({ status }) => OPEN.includes(status));
  const known = new Set(
    [...state.list(AGENTS), ...state.list(ROLES), { name: "user" }].map((one) => agentId(one.name)),
  );
  const now = Date.parse(state.now);
  for (const task of open) {
    const found = openTaskFinding(task, (now - Date.parse(task.updated)) / DAY_MS, staleDays, known);
    if (found) yield found;
  }
  for (const [first, ...others] of similarTitles(open)) {
    yield finding("duplicate", first.ref, `its title is like that of ${sample(others.map(({ ref }) => ref), 4)}`);
  }
}

/** Overrides, red lines, disputes, test records and skills that need someone's attention. */
export function* auditGovernance(state: State): Generator<AuditFinding> {
  for (const { id, agent, target, reason } of state.list(OVERRIDES, { status: "unaccepted" })) {
    yield finding("override", id, `${agent} forced ${target}: ${reason}`);
  }
  for (const { id, action } of state.list(RED_LINES, { status: "open" })) yield finding("red-line", id, action);
  for (const { id, title } of state.list(DISPUTES, { status: UNRESOLVED })) yield finding("dispute", id, title);
  const tests = state.list(TEST_RECORDS);
  for (const { id, key, status } of tests) if (status === "failing") yield finding("failing-test", id, key);
  for (const [command, [first, ...others]] of Map.groupBy(tests, (test) => test.command)) {
    if (command === null || others.length === 0) continue;
    yield finding("shared-command", first.id, `${sample(others.map(({ id }) => id), 4)} also run: ${command}`);
  }
  for (const { key } of state.list(TEAM_SKILLS, { status: "draft" })) {
    yield finding("draft-skill", key, `share it with: teamwork skill share ${key}`);
  }
}
