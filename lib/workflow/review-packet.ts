import { describeEvidence, type Evidence, listEvidence } from "../engine/evidence.ts";
import { REPROS } from "../engine/repro-record.ts";
import { requireTask } from "../engine/task-handle.ts";
import { submittedCommit } from "../engine/task.ts";
import { cut, plural } from "../engine/text.ts";
import { readableDiff } from "../git/diff.ts";
import type { Team } from "../store/team.ts";
import { landingPrerequisites, rangeBeyond, subjectOf } from "./change-inspection.ts";
import { describeRed } from "./red-check.ts";
import { gitOf } from "./team-git.ts";

const LIMITS = { text: 4_000, diff: 40_000 };

/** What a reviewer is given. `commit` is `null` for a task without a branch. */
export interface ReviewPacket {
  commit: string | null;
  text: string;
  flags: string[];
}

function withinLimit(text: string, limit: number): string {
  const kept = cut(text, limit);
  return kept === text ? text : `${kept}\n... (${plural(text.length - kept.length, "more character")} left out)`;
}

/** Indented, so that nothing an agent wrote can pass for a heading of the packet or for a verdict. */
function section(title: string, text: string, limit = LIMITS.text): string[] {
  return text.trim() === "" ? [] : [`## ${title}\n${withinLimit(text.trim(), limit).replace(/^/gm, "  ")}`];
}

/** Shares the room between files, so that one huge file cannot push the others out of sight. */
function fitPatches(patches: readonly string[]): string {
  let room = LIMITS.diff;
  const shares = new Map<string, number>();
  for (const [index, patch] of patches.toSorted((a, b) => a.length - b.length).entries()) {
    shares.set(patch, Math.min(patch.length, Math.max(400, Math.floor(room / (patches.length - index)))));
    room -= shares.get(patch)!;
  }
  return patches.map((patch) => withinLimit(patch, shares.get(patch)!)).join("\n");
}

function describeFailure(team: Team, evidence: Evidence): string {
  return evidence.kind === "executed" ? describeRed(team, evidence) : describeEvidence(evidence);
}

/** The task, its evidence, its flags and its diff, of bounded length. */
export async function reviewPacket(team: Team, ref: string): Promise<ReviewPacket> {
  const { task, subject, repro } = await team.read((state) => {
    const task = requireTask(state, ref);
    return { task, subject: task.branch ? subjectOf(state, task) : undefined, repro: state.get(REPROS, ref) };
  });
  const { flags, selfcheck } = task;
  const commit = submittedCommit(task);
  const git = gitOf(team);
  const range = subject && commit && await rangeBeyond(git, subject, commit, landingPrerequisites(subject));
  const diff = range ? await readableDiff(git, range) : undefined;
  const text = [
    `# ${task.ref}: ${task.title}\nBy ${task.authors.join(", ") || task.role}${commit ? `, at commit ${commit}` : ""}.`,
    ...section("What was asked", task.body),
    ...section("What the author says", task.result || (selfcheck?.note ?? "")),
    ...section("Evidence", listEvidence(selfcheck?.evidence)),
    ...section(
      "How the old code failed: is this the defect?",
      repro ? describeFailure(team, repro.pre) : "",
      2 * LIMITS.text,
    ),
    ...section("Earlier findings", task.findings.slice(-2).join("\n")),
    ...section("Flags: these changes to protected paths may weaken the tests", flags.join("\n")),
    ...section("Files", diff?.stat ?? ""),
    ...section(`Diff (git diff ${range})`, fitPatches(diff?.patches ?? []), LIMITS.diff * 1.1),
  ].join("\n\n");
  return { commit, text, flags };
}
