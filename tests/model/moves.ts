// What anyone might try. A move is plain data from fast-check, and the state of the team gives it its meaning.
import * as fc from "fast-check";
import { check, ROSTER, TEAM } from "./world.ts";

const CHECKS = ["a", "b", "team"];
const ACTORS = [
  { name: "user" },
  ...[...ROSTER, "developer", "reviewer", "ghost"].map((name) => ({ name })),
  ...[...ROSTER, "ghost"].map((name) => ({ name, launched: true })),
  ...["user", "reviewer-1"].map((by) => ({ name: "developer-1", launched: true, by })),
];
const USER = ACTORS[0];

/** Turns a move's numbers into choices, one after another. */
function chooser(numbers) {
  let used = 0;
  return (...options) => options[numbers[used++ % numbers.length] % options.length];
}

const by = ({ name, launched, by }) => by || !launched ? ["--by", by ?? name] : [];
const handle = ({ role, id }) => [role, id];
const isOpen = ({ status }) => status !== "done" && status !== "dropped";

function selfcheck({ task, actor, force }) {
  return ["selfcheck", ...handle(task), "--note", "read", "--test", "ran", ...by(actor), ...force];
}

function pass({ task, actor, force, pick }) {
  const merge = pick([], [], ["--no-merge"]);
  return ["review", ...handle(task), "--result", "pass", "--evidence", "read", ...merge, ...by(actor), ...force];
}

function branchStart({ task, actor }) {
  return ["branch", "start", "--agent", actor.name, "--task", task.ref, "--worktree"];
}

function openPr({ task, actor }) {
  return ["pr", "open", "--agent", actor.name, "--task", task.ref];
}

function addTask({ task, pick, fresh }) {
  return [
    ...[
      "task",
      "add",
      pick("developer", "developer", "developer", "reviewer", "reviewer", "tester", "ceo"),
      fresh,
      "--key",
      fresh,
    ],
    ...pick([], ["--check", check(pick(...CHECKS))]),
    ...pick([], [], [], ["--no-review"]),
    ...pick([], [], ["--checkout", pick("none", "shared")]),
    ...task.key ? pick([], [], ["--deps", task.ref + pick("", "@review", "@started")]) : [],
  ];
}

function commitOn({ world, now, task, pick }) {
  const branch = now.tips[task.branch] ? task.branch : "main";
  world.commit(branch, { bad: pick(null, null, pick(...CHECKS)), shared: pick(false, false, true) });
}

/** The next step of a task's life, mostly by someone who may take it, so that runs get as far as landings. */
function advance(context) {
  const { world, now, task, pick } = context;
  const as = (name) => Object.assign(context, { actor: pick({ name }, { name }, { name, launched: true }) });
  const author = task.claimedBy ?? { developer: pick("developer-1", "developer-2"), reviewer: "reviewer-2" }[task.role];
  context.force = [];
  if (!task.key || !isOpen(task)) return addTask(as("developer-1"));
  if (task.status === "review" && task.branch && !task.pr) return openPr(as(author ?? task.role));
  if (task.status === "review" && (!task.review || task.verdict)) return ["pr", "merge", "--all"];
  if (task.status === "review") return pass(as(pick("reviewer-1", "reviewer-2", author ?? "user")));
  if (task.checkout === "worktree" && !task.branch) return branchStart(as(author ?? task.role));
  if (now.tips[task.branch]) world.commit(task.branch, { mends: pick(true, true, false), shared: pick(false, true) });
  return selfcheck(as(author ?? task.role));
}

function plan(context) {
  const { task, pick, fresh, actor } = context;
  const gates = { check: pick(undefined, check("a"), check("b")), review: pick(true, false) };
  const tasks = [{ key: pick(task.key ?? fresh, fresh), role: task.role, title: task.title, ...gates }];
  const criteria = [{ id: "AC-1", text: "holds", check: pick(undefined, check("a"), check("b")) }];
  const tests = [{ layer: pick("unit", "integration"), area: "core", command: pick(undefined, check("a")) }];
  context.stdin = JSON.stringify(pick({ tasks }, { tasks }, { criteria }, { tests }, { tasks, criteria, tests }));
  return ["plan", "apply", "-", ...by(actor)];
}

/** Each gives a command line, or acts behind the engine's back and gives nothing. */
const MOVES = {
  advance,
  addTask,
  branchStart,
  commitOn,
  selfcheck,
  pass,
  plan,
  commitOnBase: (context) => commitOn({ ...context, task: {} }),
  next: ({ actor }) => ["task", "next", actor.name],
  setStatus: ({ task, actor, force, pick }) => [
    ...["task", "set", ...handle(task), "--evidence", "trust me", ...by(actor), ...force, "--status"],
    pick("done", "done", "review", "selfcheck", "todo", "doing", "blocked", "dropped"),
  ],
  setTerms: ({ task, other, actor, pick }) => [
    ...["task", "set", ...handle(task), ...by(actor)],
    ...pick(
      ["--check", ""],
      ["--check", check(pick(...CHECKS))],
      ["--owns", pick("", "file-*,shared,bad-*")],
      ["--deps", pick("", other.ref)],
      ["--claimed-by", pick("", "user", "developer-2", "reviewer-1")],
    ),
  ],
  remove: ({ task, actor, force }) => ["task", "rm", ...handle(task), ...by(actor), ...force],
  reclaim: ({ task, actor }) => ["task", "reclaim", ...handle(task), "--as", actor.name, "--reason", "silent"],
  policy: ({ actor, pick }) => ["policy", "set", "--check", check(pick(...CHECKS)), ...by(actor)],
  openPr,
  merge: ({ task, actor, force }) => ["pr", "merge", "--pr", task.ref, ...by(actor), ...force],
  fail: ({ task, actor }) => ["review", ...handle(task), "--result", "fail", "--findings", "wrong", ...by(actor)],
  claimReview: ({ task, actor, pick }) => ["review", ...handle(task), pick("--claim", "--release"), ...by(actor)],
  revert: ({ now, task, actor, pick }) => {
    const { ref } = now.tasks.findLast(({ mergeCommit }) => mergeCommit) ?? task;
    return ["revert", ref, ...pick([], ["--reopen"]), ...by(pick(actor, USER))];
  },
  criteria: ({ actor, force, pick }) => [
    "criteria",
    ...pick(
      ["add", "--text", "holds", "--owner", pick("developer", "tester", "ceo"), ...pick([], ["--check", check("a")])],
      ["verify", pick("AC-1", "AC-2"), "--evidence", "seen"],
      ["rm", pick("AC-1", "AC-2"), ...force],
    ),
    ...by(actor),
  ],
  tests: ({ actor, force, pick }) => [
    "tests",
    ...pick(
      ["add", "--layer", pick("unit", "integration"), "--area", "core", ...pick([], ["--command", check("b")])],
      [
        "run",
        "TS-0001",
        "--result",
        pick("pass", "fail"),
        "--evidence",
        "seen",
        ...pick([], ["--command", check("a")]),
      ],
      ["rm", "TS-0001"],
      ["require", "--area", "core", "--layers", pick("", "unit", "unit,acceptance"), "--reason", "enough"],
    ),
    ...by(actor),
    ...force,
  ],
  verify: ({ actor }) => ["verify", ...by(actor)],
  dispute: ({ actor, force, pick, fresh }) => [
    "dispute",
    ...pick(
      ["open", "--against", pick("architect", "ceo"), "--topic", fresh, "--evidence", "seen"],
      ["resolve", "D-0001", "--decision", "so", ...force],
    ),
    ...by(actor),
  ],
  redLine: ({ now, actor, force, pick }) => [
    "redline",
    ...pick(["record", "--action", "push", "--why", "no"], ["close", now.redLines[0]?.id ?? "RL-1", ...force]),
    ...by(actor),
  ],
  accept: ({ actor }) => ["audit", "--accept", ...by(actor)],
  flow: (
    { task, pick },
  ) => ["flow", "update", TEAM, task.ref, pick("done", "skipped", "pending", "in-progress", "failed")],
};

/** A random move. */
export const MOVE = fc.record({
  name: fc.oneof(
    { arbitrary: fc.constant("advance"), weight: 3 },
    { arbitrary: fc.constantFrom(...Object.keys(MOVES)), weight: 3 },
    { arbitrary: fc.constantFrom("setTerms", "setStatus", "policy", "plan", "commitOn", "pass"), weight: 2 },
  ),
  actor: fc.oneof(fc.constantFrom(USER, { name: "ceo" }), { arbitrary: fc.constantFrom(...ACTORS), weight: 2 }),
  forced: fc.constantFrom(false, false, false, true),
  numbers: fc.array(fc.nat(2519), { minLength: 16, maxLength: 16 }),
});

const NO_TASK = { ref: "developer:T-0099", role: "developer", id: "T-0099", title: "none" };

/** What a move means now: who runs which command line on which task. Without `argv`, it has been done with git. */
export function interpret({ name, actor, forced, numbers }, world, now) {
  const pick = chooser(numbers);
  const open = now.tasks.filter(isOpen);
  const task = pick(
    ...open.slice(0, 3),
    ...open.slice(-3),
    ...now.tasks.slice(-1),
    ...open.length < 2 ? [NO_TASK] : [],
  );
  const [fresh, force] = [`k${world.transcript.length}`, forced ? ["--force", "I must"] : []];
  const context = { world, now, pick, task, other: pick(NO_TASK, ...now.tasks), actor, force, fresh };
  const argv = MOVES[name](context);
  return { argv, actor: context.actor, stdin: context.stdin };
}
