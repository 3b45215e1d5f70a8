import { CRITERIA, type Criterion, criterionId } from "../engine/criteria.ts";
import { type Decision, DECISIONS } from "../engine/decision.ts";
import { type Dispute, DISPUTES } from "../engine/dispute.ts";
import { describeEvidence, type Evidence } from "../engine/evidence.ts";
import { type Override, OVERRIDES } from "../engine/override.ts";
import { PULL_REQUESTS, type PullRequest } from "../engine/pull-request.ts";
import { REPROS } from "../engine/repro-record.ts";
import { describeSpend, type Run, RUNS } from "../engine/run.ts";
import type { Event, State } from "../engine/state.ts";
import { onlyTask, tasksNamed } from "../engine/task-handle.ts";
import type { Judgement, Task } from "../engine/task.ts";
import { TEST_RECORDS, type TestRecord } from "../engine/test-records.ts";
import { collapse } from "../engine/text.ts";
import type { Git } from "../git/git.ts";
import { commitsIn, isRange } from "./commits.ts";

/** One record on the trail. */
export interface Traced {
  kind: "task" | "pr" | "run" | "criterion" | "test" | "dispute" | "decision" | "override" | "commit";
  id: string;
  status: string;
  title: string;
  /** Its free text, each part behind a label. */
  details: string[];
}

type Detail = string | false | null | undefined;

function traced(kind: Traced["kind"], id: string, status: string, title: string, ...details: Detail[]): Traced {
  return { kind, id, status, title, details: details.filter((detail) => !!detail) as string[] };
}

function labelled(label: string, text: Detail): Detail {
  return text && `${label}: ${text}`;
}

function backedBy(...evidence: (Evidence | null | undefined)[]): string[] {
  return evidence.filter((one) => !!one).flatMap((one) => [
    describeEvidence(one),
    ...(one.kind === "attested" ? one.artifacts ?? [] : []).map(({ path, sha256 }) => `artifact: ${path} ${sha256}`),
  ]);
}

function judged(label: string, judgement: Judgement | null): Detail[] {
  if (!judgement) return [];
  const { result, by, commit, note, evidence } = judgement;
  const heading = `${label}: ${result} by ${by}${commit ? ` at ${commit.slice(0, 7)}` : ""}`;
  return [note ? `${heading}: ${note}` : heading, ...backedBy(...evidence)];
}

function ofTask(state: State, task: Task): Traced {
  const repro = state.get(REPROS, task.ref);
  return traced(
    "task",
    task.ref,
    task.status,
    task.title,
    labelled("authors", task.authors.join(", ")),
    ...backedBy(...task.evidence),
    repro && `repro: fails at ${repro.preRev.slice(0, 7)}, passes at ${repro.postRev.slice(0, 7)}`,
    ...backedBy(repro?.pre, repro?.post),
    ...judged("self-check", task.selfcheck),
    ...judged("review", task.verdict),
    labelled("came back", task.feedback),
    labelled("result", task.result),
    labelled("landed", task.mergeCommit),
  );
}

function ofPullRequest({ id, status, branch, base, summary, waiting }: PullRequest): Traced {
  return traced("pr", id, status, `${branch} -> ${base}`, labelled("summary", summary), labelled("waits", waiting));
}

function ofRun({ id, status, job, agent, harness, spend, error }: Run): Traced {
  return traced(
    "run",
    id,
    status,
    `${job} by ${agent} on ${harness}, ${describeSpend(spend)}`,
    labelled("error", error),
  );
}

function ofCriterion({ id, status, text, owner, executed, attested }: Criterion): Traced {
  return traced("criterion", id, status, text, `owner: ${owner}`, ...backedBy(executed, attested));
}

function ofTest({ id, status, key, task, executed, attested }: TestRecord): Traced {
  return traced("test", id, status, key, labelled("task", task), ...backedBy(executed, attested));
}

function ofDispute({ id, status, title, agent, against, position, rounds, ruling }: Dispute): Traced {
  const said = rounds.map(({ number, by, text }) => `round ${number} by ${by}: ${text}`);
  const heading = `${agent} against ${against}: ${title}`;
  return traced("dispute", id, status, heading, labelled("position", position), ...said, labelled("ruling", ruling));
}

function ofDecision({ id, status, title, decision, evidence }: Decision): Traced {
  return traced("decision", id, status, title, labelled("decision", decision), labelled("evidence", evidence));
}

function ofOverride({ id, status, gate, agent, reason, acceptedBy }: Override): Traced {
  return traced("override", id, status, gate, `forced by ${agent}: ${reason}`, labelled("accepted by", acceptedBy));
}

function testsAndTheirCriteria(state: State, tests: TestRecord[]): Traced[] {
  const ids = new Set<string | null>(tests.map(({ id }) => id));
  const criteria = ids.size > 0 ? state.list(CRITERIA).filter(({ test }) => ids.has(test)) : [];
  return [...tests.map(ofTest), ...criteria.map(ofCriterion)];
}

function aroundTask(state: State, task: Task): Traced[] {
  const filter = { task: task.ref };
  return [
    ofTask(state, task),
    ...state.list(PULL_REQUESTS, filter).map(ofPullRequest),
    ...testsAndTheirCriteria(state, state.list(TEST_RECORDS, filter)),
    ...state.list(DISPUTES, filter).map(ofDispute),
    ...state.list(DECISIONS, filter).map(ofDecision),
    ...state.list(RUNS, filter).map(ofRun),
  ];
}

function byId(state: State, handle: string): Traced[] {
  const criterion = state.get(CRITERIA, criterionId(handle));
  if (criterion) {
    const test = criterion.test && state.get(TEST_RECORDS, criterion.test);
    return test ? [ofCriterion(criterion), ofTest(test)] : [ofCriterion(criterion)];
  }
  const id = handle.toUpperCase();
  const test = state.get(TEST_RECORDS, id);
  if (test) return testsAndTheirCriteria(state, [test]);
  const [dispute, decision] = [state.get(DISPUTES, id), state.get(DECISIONS, handle)];
  const [run, override, pr] = [state.get(RUNS, id), state.get(OVERRIDES, id), state.get(PULL_REQUESTS, id)];
  return [
    dispute && ofDispute(dispute),
    decision && ofDecision(decision),
    run && ofRun(run),
    override && ofOverride(override),
    pr && ofPullRequest(pr),
  ].filter((record) => record !== undefined);
}

/** The Python tool's records name a task by its bare id. Some give its queue as their role, and some the actor's. */
function importedEvents(state: State, task: Task): Event[] {
  const events = state.events({ target: task.id });
  if (events.length === 0 || tasksNamed(state, task.id).length === 1) return events;
  const marks = [task.branch, task.pr, `${task.role}/${task.id}`].filter((mark) => mark !== null);
  return events.filter(({ action, role, detail }) =>
    /^(pr\.merge|branch\.retire|review\.(claim|release))/.test(action)
      ? marks.some((mark) => detail.includes(mark))
      : role === task.role
  );
}

/** All that the team has on record about one thing. */
export interface Trail {
  task: Task | undefined;
  records: Traced[];
  events: Event[];
}

/** Follows an id, a task's key or title, or a test area. What was removed still has its events. */
export function traceHandle(state: State, typed: string): Trail {
  const handle = collapse(typed);
  const pr = state.get(PULL_REQUESTS, handle.toUpperCase());
  const named = pr ? [] : byId(state, handle);
  const tasks = named.length > 0 ? [] : tasksNamed(state, pr?.task ?? handle);
  const task = tasks.length > 0 ? onlyTask(tasks, handle) : undefined;
  const inArea = (): TestRecord[] => state.list(TEST_RECORDS).filter(({ area }) => area === handle.toLowerCase());
  const own = task
    ? aroundTask(state, task)
    : pr
    ? [ofPullRequest(pr)]
    : named.length > 0
    ? named
    : testsAndTheirCriteria(state, inArea());
  if (own.length === 0) return { task, records: [], events: handle ? state.events({ targetContains: handle }) : [] };

  const targets = new Set(own.map(({ id }) => id));
  const overrides = state.list(OVERRIDES).filter(({ target }) => targets.has(target));
  const events = [...targets].flatMap((target) => state.events({ target }));
  return {
    task,
    records: [...own, ...overrides.map(ofOverride)],
    events: events.concat(task ? importedEvents(state, task) : []).sort((a, b) => a.n - b.n),
  };
}

/** The commits that a task landed, or has on its branch, oldest first. */
export async function commitsOfTask(git: Git, { mergeCommit, branch, base }: Task): Promise<Traced[]> {
  const range = mergeCommit ? `${mergeCommit}^..${mergeCommit}` : branch && `refs/heads/${base}..refs/heads/${branch}`;
  if (!range || !await isRange(git, range)) return [];
  const commits = await Array.fromAsync(commitsIn(git, [range]));
  return commits.reverse().map(({ id, author, subject }) =>
    traced("commit", id.slice(0, 7), mergeCommit ? "landed" : "on its branch", `${subject} (${author.name})`)
  );
}
