// The rule for done, stated apart from the engine. It believes git, the checks' own notes and what it saw happen.
import assert from "node:assert/strict";
import { TEAM } from "./world.ts";

const roleOf = (name) => name.replace(/-\d+$/, "");
const option = (argv, name) => argv.includes(name) ? argv[argv.indexOf(name) + 1] : undefined;
const find = (records, field, value) => records.find((record) => record[field] === value);

/** Who acts: the launched agent, else the one named, else the command's AGENT, else the user. */
function actorOf(argv, { name, launched }) {
  const agent = argv[0] === "selfcheck" ? argv[1] : argv[0] === "task" ? argv[2] : option(argv, "--agent");
  const acting = launched ? name : option(argv, "--by") ?? option(argv, "--as") ?? agent ?? "user";
  return { name: acting, role: roleOf(acting), launched };
}

/** Runs commands, and asserts the rule for done after each. */
export class Referee {
  seen = { commands: 0, refused: 0, landed: 0, done: 0, forced: 0, stops: 0 };
  /** Everyone who has held each task. */
  #authors = new Map();
  /** The passes that someone other than an author gave, as `REF COMMIT`. */
  #passes = new Set();
  /** The commit that each task was last handed in at: its branch's tip, else the base's. */
  #handedIn = new Map();

  constructor(world) {
    this.world = world;
  }

  /** Returns what the command printed, and the reasons that `loop` then gives. */
  async run({ argv, actor = {}, stdin }) {
    const { world } = this;
    const before = await world.look();
    const env = actor.launched ? { TEAMWORK_AGENT: actor.name, TEAMWORK_TEAM: TEAM } : {};
    const line = [actor.launched && `TEAMWORK_AGENT=${actor.name}`, ...argv, stdin].filter((word) =>
      word || word === ""
    );
    world.transcript.push(line.join(" "));
    const output = await world.box.json(argv, { env, stdin });
    if (output.error) world.transcript.push(`    refused: ${output.error.message}`);
    const after = await world.look();
    const step = { argv, before, after, actor: actorOf(argv, actor) };
    this.seen.commands++;
    if (output.error) {
      this.seen.refused++;
      assert.deepEqual(after, before, "a refused command changed something");
    }
    this.#remember(step);
    this.#assertOverrides(step);
    this.#assertGatesKept(step);
    this.#assertLandings(step);
    this.#assertFinished(step);
    return { output, reasons: await this.reasons(after) };
  }

  /** Asks `loop`, which replays the ledger, and holds its answer and the replayed state to the model. */
  async reasons(now) {
    const { world } = this;
    const { stop, reasons } = await world.box.json("loop");
    assert.deepEqual(await world.look(), now, "a replay differs from the index");
    if (!stop) return reasons;
    this.seen.stops++;
    const holds = (command) => command === null || world.wasGreen(command, now.tree);
    const covered = ({ area, layers }) => layers.every((layer) => find(now.tests, "key", `${layer}/${area}`));
    const conditions = {
      "a criterion": now.criteria.length > 0,
      "verified criteria": now.criteria.every(({ status, check }) => status === "verified" && holds(check)),
      "passing tests": now.tests.every(({ status, command }) => status === "passing" && holds(command)),
      "the required layers": now.requirements.every(covered),
      "closed tasks": now.tasks.every(({ status }) => status === "done" || status === "dropped"),
      "resolved disputes": now.disputes.every(({ status }) => status === "resolved"),
      "closed red lines": now.redLines.every(({ status }) => status === "closed"),
      "accepted overrides": now.overrides.every(({ status }) => status === "accepted"),
    };
    for (const [what, isMet] of Object.entries(conditions)) assert.ok(isMet, `STOP without ${what}`);
    return reasons;
  }

  #isAuthor(ref, { name, role }) {
    return [name, role].some((author) => this.#authors.get(ref)?.has(author));
  }

  #remember({ argv, before, after, actor }) {
    const isPass = argv[0] === "review" && option(argv, "--result") === "pass" && after.head.n > before.head.n;
    const task = isPass && find(before.tasks, "ref", `${argv[1]}:${argv[2]}`);
    if (task && ["reviewer", "user"].includes(actor.role) && !this.#isAuthor(task.ref, actor)) {
      this.#passes.add(`${task.ref} ${before.tips[task.branch]}`);
    }
    for (const { ref, claimedBy, status, branch } of after.tasks) {
      if (argv[0] === "selfcheck" && ref === `${argv[1]}:${argv[2]}` && after.head.n > before.head.n) {
        this.#handedIn.set(ref, before.tips[branch ?? "main"]);
      }
      if (!this.#authors.has(ref)) this.#authors.set(ref, new Set());
      if (claimedBy && ["doing", "review"].includes(status)) this.#authors.get(ref).add(claimedBy);
      if (status === "todo" || status === "doing") this.#passes.delete(`${ref} undefined`);
    }
  }

  #assertOverrides({ argv, before, after, actor }) {
    for (const { id, status, role } of after.overrides) {
      const old = find(before.overrides, "id", id);
      if (old?.status === status) continue;
      assert.ok(!actor.launched, `a launched agent made or accepted ${id}`);
      if (old) assert.ok(actor.role === "user" || actor.role !== role, `${id} was accepted by the role that forced it`);
      else assert.ok(argv.includes("--force") && status === "unaccepted", `${id} came from no --force`);
      this.seen.forced += !old;
    }
    assert.ok(after.overrides.length >= before.overrides.length, "an override is gone");
  }

  #assertGatesKept({ before, after, actor }) {
    const wasForced = after.overrides.length > before.overrides.length;
    const weakened = (what, judges) => {
      assert.ok(!actor.launched, `a launched agent weakened ${what}`);
      const isAuthor = before.tasks.some((task) => judges(task) && this.#isAuthor(task.ref, actor));
      assert.ok(!isAuthor || actor.role === "user" || wasForced, `an author weakened ${what}`);
    };
    const isOpen = ({ status }) => status !== "done" && status !== "dropped";
    if (before.policy.check !== after.policy.check) weakened("the team's check", isOpen);
    for (const task of after.tasks) {
      const old = find(before.tasks, "ref", task.ref);
      const skipsReview = (task) => task?.land && !task.review;
      assert.ok(
        !actor.launched || skipsReview(old) || !skipsReview(task),
        `a launched agent let ${task.ref} skip review`,
      );
      const isLooser = old && (old.check && old.check !== task.check || old.review && !task.review ||
        old.land && !task.land || old.owns.length > 0 && task.owns.length === 0);
      if (isLooser) weakened(task.ref, ({ ref }) => ref === task.ref);
    }
    for (const [kind, field] of [["criteria", "check"], ["tests", "command"]]) {
      for (const old of before[kind]) {
        const now = find(after[kind], "id", old.id);
        if (!now || old[field] && old[field] !== now[field]) weakened(old.id, ({ role }) => role === old.role);
      }
    }
    for (const { area, layers } of before.requirements) {
      const kept = find(after.requirements, "area", area).layers;
      const dropped = layers.filter((layer) => !kept.includes(layer));
      if (dropped.length > 0) weakened(area, ({ role }) => role === "developer" && dropped.includes("unit"));
    }
  }

  #assertReviewed(task, commit, { overrides }) {
    const isExcused = !task.review || overrides.some(({ target }) => target === task.ref || target === task.pr);
    assert.ok(isExcused || this.#passes.has(`${task.ref} ${commit}`), `nobody but an author passed ${task.ref}`);
  }

  /** Whatever reached the base is a reviewed commit, merged into a tree that passed. No override excuses a check. */
  #assertLandings({ before, after }) {
    if (before.tips.main === after.tips.main) return;
    const { box } = this.world;
    box.git("merge-base", "--is-ancestor", before.tips.main, after.tips.main);
    const log = box.git("log", "--first-parent", "--format=%H %P", `${before.tips.main}..main`);
    for (const [merge, , commit] of log.split("\n").map((line) => line.split(" "))) {
      const task = find(after.tasks, "mergeCommit", merge);
      assert.ok(task, `${merge} is on the base, and is no task's landing`);
      this.#assertReviewed(task, commit, after);
      assert.ok(task.reverts || commit === before.tips[task.branch], `${task.ref} landed from an older commit`);
      this.#assertGreen(
        task,
        [task.check, after.policy.check],
        box.git("rev-list", "--first-parent", "main", `^${merge}^`),
      );
      for (const { task: ref } of task.deps) {
        assert.equal(find(after.tasks, "ref", ref)?.status, "done", `${task.ref} landed before ${ref}`);
      }
      this.seen.landed++;
    }
  }

  #assertGreen({ ref }, commands, commits) {
    const trees = this.world.box.git("rev-parse", ...commits.split("\n").map((commit) => `${commit}:`)).split("\n");
    for (const command of commands.filter(Boolean)) {
      assert.ok(trees.some((tree) => this.world.wasGreen(command, tree)), `${ref} is done without: ${command}`);
    }
  }

  /** A task that is done without a landing has had its checks and its review, or an override. */
  #assertFinished({ before, after }) {
    for (const task of after.tasks) {
      if (task.status !== "done" || find(before.tasks, "ref", task.ref)?.status === "done") continue;
      this.seen.done++;
      if (task.mergeCommit) assert.notEqual(before.tips.main, after.tips.main, `${task.ref} did not land`);
      if (task.mergeCommit || find(after.overrides, "target", task.ref)) continue;
      assert.ok(!task.branch || !task.land, `${task.ref} is done, and its branch has not landed`);
      this.#assertReviewed(task, before.tips[task.branch], after);
      const commands = [task.check, task.checkout !== "none" && after.policy.check];
      this.#assertGreen(task, commands, this.#handedIn.get(task.ref) ?? after.tips.main);
    }
  }
}
