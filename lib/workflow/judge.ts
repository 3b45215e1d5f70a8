import type { Identity } from "../engine/actor.ts";
import { EXIT, Refusal } from "../engine/refusal.ts";
import { requireTask } from "../engine/task-handle.ts";
import { giveVerdict, type Verdict } from "../engine/task-verdict.ts";
import { isSelfchecked, type Task } from "../engine/task.ts";
import { branchTip } from "../git/repository.ts";
import type { Team } from "../store/team.ts";
import { describeProblems, inspectChange, subjectOf } from "./change-inspection.ts";
import { fileArchive } from "./records.ts";
import { gitOf } from "./team-git.ts";

/** A pass that is forced past the self-check still meets the gates that read the diff. */
async function flagsOfUnchecked(team: Team, task: Task, tip: string): Promise<string[]> {
  const { problems, flags } = await inspectChange(gitOf(team), await team.read((state) => subjectOf(state, task)), tip);
  if (problems.length === 0) return flags;
  throw new Refusal("gate", describeProblems(problems), "Its author must mend that first.", EXIT.gate);
}

/** Records a verdict and returns the task. It lands nothing: an approved task with a branch stays in `review`. */
export async function judge(team: Team, who: Identity, ref: string, verdict: Verdict): Promise<Task> {
  const seen = await team.read((state) => requireTask(state, ref));
  const tip = seen.branch === null ? undefined : await branchTip(gitOf(team), seen.branch);
  const isForced = verdict.force && verdict.result === "pass" && !isSelfchecked(seen);
  const flags = tip && isForced ? await flagsOfUnchecked(team, seen, tip) : seen.flags;
  const task = await team.write(who, (draft) => {
    const task = requireTask(draft, ref);
    if (task.branch !== seen.branch || task.selfcheck?.at !== seen.selfcheck?.at) {
      throw new Refusal("stale-verdict", `${ref} changed just now`, "Review it again.", EXIT.gate);
    }
    return giveVerdict(draft, task, verdict, { tip, flags });
  });
  if (task.status === "done") await fileArchive(team);
  return task;
}
