import assert from "node:assert/strict";
import * as fc from "fast-check";
import { words } from "../support/sandbox.ts";
import { interpret, MOVE } from "./moves.ts";
import { Referee } from "./referee.ts";
import { check, World } from "./world.ts";

/** Does the honest work that a self-check asks for: takes in the base, resolves conflicts and removes what is red. */
async function mend(referee, task) {
  const { world } = referee;
  const argv = ["branch", "start", "--agent", task.claimedBy ?? task.role, "--task", task.ref, "--worktree"];
  world.commit(task.branch, { mends: true });
  await referee.run({ argv });
  world.commit(task.branch, { mends: true });
}

/** Runs the commands that `loop` names, and no other but to mend what is red, until it says STOP. */
async function followLoop(referee) {
  const { world } = referee;
  world.transcript.push("--- from here on, as loop says");
  let reasons = await referee.reasons(await world.look());
  for (let idle = 0; reasons.length > 0;) {
    // A late landing, such as the revert of a fix, can turn a criterion red again.
    if (/^bad-/m.test(world.box.git("ls-tree", "--name-only", "main"))) world.commit("main", { mends: true });
    const commands = [...new Set(reasons.map(({ command }) => command))].filter((line) => !line.endsWith("--full"));
    const earlier = JSON.stringify(reasons);
    for (const command of commands) {
      if (!reasons.some((reason) => reason.command === command)) continue;
      const argv = words(command).slice(1);
      const task = (await world.look()).tasks.find(({ role, id }) => role === argv[1] && id === argv[2]);
      if (argv[0] === "selfcheck" && task.branch) await mend(referee, task);
      const reviewer = ["reviewer-1", "reviewer-2", "user"].find((name) => !task?.authors.includes(name));
      const blanks = { COMMAND: check("a"), REVIEWER: task?.authors.includes("reviewer") ? "user" : reviewer };
      reasons = (await referee.run({ argv: argv.map((word) => blanks[word] ?? word) })).reasons;
    }
    idle = JSON.stringify(reasons) === earlier ? idle + 1 : 0;
    assert.ok(idle < 4 && referee.seen.commands < 400, `STOP is out of reach: ${JSON.stringify(reasons)}`);
  }
}

async function play(moves) {
  using world = await World.create();
  const referee = new Referee(world);
  try {
    for (const move of moves) {
      const step = interpret(move, world, await world.look());
      if (step.argv) await referee.run(step);
      else await referee.reasons(await world.look());
    }
    await followLoop(referee);
  } catch (error) {
    throw new Error(`${error.message}\n\n${world.transcript.join("\n")}`, { cause: error });
  }
  return referee.seen;
}

/** Plays random games, each on a new team, and returns how much happened in them. A failure shows its transcript. */
export async function playGames({ seed, games, length }) {
  const total = {};
  const game = fc.asyncProperty(fc.noBias(fc.array(MOVE, { minLength: length, maxLength: length })), async (moves) => {
    for (const [name, count] of Object.entries(await play(moves))) total[name] = (total[name] ?? 0) + count;
  });
  // Shrinking would replay a game of several seconds hundreds of times.
  await fc.assert(game, { seed, numRuns: games, endOnFailure: true }).catch(({ cause }) => {
    throw new Error(`seed ${seed}: ${cause.message}`, { cause: cause.cause });
  });
  return total;
}
