import assert from "node:assert/strict";
import { RUNS } from "../../lib/engine/run.ts";
import { TASKS } from "../../lib/engine/task.ts";
import { listProcesses, TREE_VARIABLE } from "../../lib/platform/process-table.ts";
import { stopTree, treeMembers } from "../../lib/platform/process-tree.ts";
import { currentProcess } from "../../lib/platform/process.ts";
import { APPROVE, scriptedTeam, WRITE_OWN_FILE } from "../support/crew.ts";

// An agent or check whose supervisor was killed hangs, as a long one would, so that only a recovery can end it.
const LINGER = 'sleep 0.1; [ "$(cat "$OUT/life")" = "$LIFE" ] || sleep 600';
const USER_FILES = { "README.md": "# Edited\n", "staged.txt": "staged\n", "notes/untracked.txt": "untracked\n" };

/** A team with a random graph of tasks, in a checkout where the user has unsaved work. Use it with `await using`. */
export async function busyTeam(size, random) {
  const box = await scriptedTeam({ work: `${LINGER}; ${WRITE_OWN_FILE}`, review: `${LINGER}; ${APPROVE}` });
  await box.ok(["policy", "set", "--check", LINGER]);
  const tasks = Array.from({ length: size }, (_, n) => ({
    key: `t${n}`,
    role: "developer",
    title: `Task ${n}`,
    after: n > 0 && random() < 0.6 ? [`t${Math.floor(random() * n)}${random() < 0.2 ? "@review" : ""}`] : [],
  }));
  await box.ok("plan apply -", { stdin: JSON.stringify({ tasks }) });
  box.write(USER_FILES);
  box.git("add", "staged.txt");
  const status = box.git("status", "--porcelain");
  const everything = { ...currentProcess(), pid: -1, tree: crypto.randomUUID() };
  box.env[TREE_VARIABLE] = everything.tree;
  const team = await box.team();
  const keys = tasks.map(({ key }) => key);

  function nextLife() {
    box.env.LIFE = crypto.randomUUID();
    box.write({ life: box.env.LIFE }, box.out);
  }

  /** Every task was claimed once and landed once at no cost, the user's work is intact, and nothing is left over. */
  async function assertFinished() {
    const { tasks, events, running } = await team.replay((state) => ({
      tasks: state.list(TASKS),
      events: state.events({}),
      running: state.list(RUNS, { status: "running" }),
    }));
    assert.deepEqual(tasks.map(({ key }) => key).sort(), keys.toSorted());
    const landings = box.git("log", "--first-parent", "--merges", "--format=%H", "main").split("\n");
    assert.deepEqual(landings.sort(), tasks.map(({ mergeCommit }) => mergeCommit).sort());
    for (const { ref, key, status, attempts, feedback } of tasks) {
      const count = (action) => events.filter((event) => event.target === ref && event.action === action).length;
      const found = { ref, status, attempts, claims: count("task.claim"), landings: count("pr.merge") };
      assert.deepEqual(found, { ref, status: "done", attempts: 0, claims: 1, landings: 1 }, feedback ?? undefined);
      assert.equal(box.read(`${key}.txt`), `${key}\n`);
    }
    for (const [path, text] of Object.entries(USER_FILES)) assert.equal(box.read(path), text);
    assert.equal(box.git("status", "--porcelain"), status);
    assert.equal(box.git("for-each-ref", "--format=%(refname:short)", "refs/heads"), "main", "a branch is left");
    assert.deepEqual(running, []);
    assert.deepEqual(treeMembers(listProcesses(), everything).map(({ pid }) => pid), [], "processes are left");
    await box.ok("ledger verify");
    box.git("fsck", "--no-dangling");
  }

  nextLife();
  return {
    box,
    team,
    keys,
    nextLife,
    assertFinished,
    async [Symbol.asyncDispose]() {
      await stopTree(everything);
      box[Symbol.dispose]();
    },
  };
}
