import { describeEvidence } from "../../engine/evidence.ts";
import { EXIT } from "../../engine/refusal.ts";
import { requireTask } from "../../engine/task-handle.ts";
import type { Task } from "../../engine/task.ts";
import { findProject, startFolder } from "../../store/locate.ts";
import type { Team } from "../../store/team.ts";
import type { LandReport } from "../../workflow/land.ts";
import type { Context } from "../_core/command.ts";
import { block, type Lines, paint, paintState } from "../_core/lines.ts";

/** The folder that a git command acts in: the one it was pointed at if that is in the project, else the project. */
export function workingFolder({ host, selection }: Context, team: Team): string {
  const folder = startFolder(host, { project: selection.project ?? host.cwd });
  return findProject(folder) === team.project ? folder : team.project;
}

/** What became of each task of a landing. */
export interface Landings {
  landed: { ref: string; base: string | null; mergeCommit: string | null }[];
  returned: { ref: string; status: string; reason: string }[];
  waiting: LandReport["waiting"];
  notes: string[];
}

/** A landing's report with the commits and the reasons filled in. */
export function describeLandings(team: Team, { landed, returned, waiting, notes }: LandReport): Promise<Landings> {
  return team.read((state) => {
    const tasks = (refs: string[]): Task[] => refs.map((ref) => requireTask(state, ref));
    return {
      landed: tasks(landed).map(({ ref, base, mergeCommit }) => ({ ref, base, mergeCommit })),
      returned: tasks(returned).map(({ ref, status, feedback }) => ({ ref, status, reason: feedback ?? "" })),
      waiting,
      notes,
    };
  });
}

/** A landing's report as text. Tasks that wait for one reason share it. */
export function landingLines({ landed, returned, waiting, notes }: Landings): Lines {
  return [
    ...landed.map(({ ref, base, mergeCommit }) =>
      `${paint("green", "merged")} ${ref} into ${base} at ${mergeCommit?.slice(0, 7)}`
    ),
    ...returned.flatMap((
      { ref, status, reason },
    ) => [`${ref} did not land, and is ${paintState(status)}:`, ...block(reason)]),
    ...[...Map.groupBy(waiting, ({ reason }) => reason)].flatMap(([reason, tasks]) => [
      `approved, but not in the base yet: ${tasks.map(({ ref }) => ref).join(", ")}`,
      ...block(reason),
      `  Then run: teamwork pr merge ${tasks.length === 1 ? `--pr ${tasks[0].ref}` : "--all"}`,
    ]),
    ...notes.flatMap((note) => block(note, "")),
  ];
}

/** 1 unless everything landed. */
export function landingExitCode({ returned, waiting }: Landings): number {
  return returned.length + waiting.length > 0 ? EXIT.error : EXIT.ok;
}

/** The evidence of a task's self-check, a line each. */
export function selfcheckLines(task: Task): string[] {
  return task.selfcheck?.evidence.map((evidence) => `  ${describeEvidence(evidence)}`) ?? [];
}
