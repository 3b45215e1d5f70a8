import type { Executed } from "../engine/evidence.ts";
import { policyOf } from "../engine/policy.ts";
import type { Draft } from "../engine/state.ts";
import { mustMerge } from "../engine/task-land.ts";
import { MAX_ATTEMPTS, sendBack } from "../engine/task-return.ts";
import { changeTask, type Task, TASKS } from "../engine/task.ts";
import { forkPoint } from "../git/merge.ts";
import { requireBranch } from "../git/repository.ts";
import type { Team } from "../store/team.ts";
import { redAt, withSetupHint } from "./red-check.ts";
import { gitOf } from "./team-git.ts";

const RETURNED = "selfcheck.base-red";
const PARKED = "selfcheck.base-wait";

/** A failure of the team's check that the base had before the task began. */
export interface Inherited {
  base: string;
  /** Whether the base has commits that the branch lacks, and that may have mended it. */
  hasMoved: boolean;
}

function waitsFor(base: string): string {
  return `It waits for ${base} to be mended, and goes on after the next landing there.`;
}

/** Runs a red check again on the commit of the base that the branch was built on, and says if it is red there too. */
export async function inheritedRed(
  team: Team,
  base: string,
  red: Executed,
  signal?: AbortSignal,
): Promise<Inherited | undefined> {
  const git = gitOf(team);
  const fork = await forkPoint(git, red.commit, [`refs/heads/${base}`]);
  if (!await redAt(team, red.command, fork, signal)) return undefined;
  return { base, hasMoved: await requireBranch(git, base) !== fork };
}

/**
 * Returns a task at no cost, since mending the base may be its job. So that this cannot go on for ever, the third
 * time it is blocked until a landing shows the base to be green.
 */
export function returnBlameless(
  draft: Draft,
  task: Task,
  { base, hasMoved }: Inherited,
  { reason, fields }: { reason: string; fields?: Partial<Task> },
): Task {
  const earlier = draft.events({ target: task.ref, actionPrefix: "selfcheck.base-", limit: 2 * MAX_ATTEMPTS });
  const round = earlier.length - earlier.findLastIndex(({ action }) => action === PARKED);
  const parks = round >= (hasMoved ? 2 : 1) * MAX_ATTEMPTS;
  const step = parks
    ? `${waitsFor(base)} To go on sooner: teamwork task set ${task.role} ${task.id} --status todo`
    : hasMoved
    ? `${base} has moved since. Take it in (by hand: teamwork branch start --agent ${task.role} --task ${task.id}).`
    : "If making it green is part of this task, go on. If not, leave that failure alone.";
  const text = `The team's check is red on ${base} too, so no attempt is spent. ${step}\n${
    withSetupHint(policyOf(draft), reason)
  }`;
  const setback = mustMerge(parks ? PARKED : RETURNED, text);
  return sendBack(draft, task, {
    ...setback,
    fields: { ...fields, ...setback.fields, ...parks && { status: "blocked" } },
  });
}

/** Lets the tasks that waited for a red base go on. The caller has just landed on it, which a green check came before. */
export function resumeAfterRedBase(draft: Draft, base: string): void {
  for (const task of draft.list(TASKS, { status: "blocked" })) {
    const isWaiting = task.feedback?.split("\n", 1)[0].includes(waitsFor(base));
    if (!isWaiting || draft.events({ target: task.ref, actionPrefix: PARKED, limit: 1 }).length === 0) continue;
    const feedback = `The team's check is green on ${base} again. Take that in, and submit the work again.`;
    changeTask(draft, task, { action: "task.resume", detail: feedback }, { status: "doing", feedback });
  }
}
