import { missingNames } from "../checks/missing-names.ts";
import { outputOf } from "../checks/output.ts";
import { wordsOf } from "../checks/provisions.ts";
import { runChecks } from "../checks/run-checks.ts";
import type { Identity } from "../engine/actor.ts";
import type { Artifact, Executed } from "../engine/evidence.ts";
import { pathMatcher } from "../engine/ownership.ts";
import { policyOf } from "../engine/policy.ts";
import { Refusal } from "../engine/refusal.ts";
import type { Repro } from "../engine/repro-record.ts";
import { attestRepro, recordRepro, type ToldRepro } from "../engine/repro.ts";
import { resolveTask } from "../engine/task-handle.ts";
import { TEST_FILES } from "../engine/test-files.ts";
import { sample } from "../engine/text.ts";
import { scratchCommit } from "../git/commit-tree.ts";
import { gitAt } from "../git/configured.ts";
import type { Git } from "../git/git.ts";
import { forkPoint } from "../git/merge.ts";
import { requireBranch } from "../git/repository.ts";
import { isAncestor, requireCommit } from "../git/revisions.ts";
import { treeWith } from "../git/tree.ts";
import type { Team } from "../store/team.ts";
import { callersGit } from "./fingerprint.ts";
import { describeRed } from "./red-check.ts";

type Revisions = Pick<Repro, "preRev" | "postRev">;

const PROSE = /\.(md|rst|adoc)$|(^|\/)(CHANGELOG|CHANGES|NEWS)[^/]*$/i;
const MOST_NAMES = 8;

function sameRevision(): Refusal {
  const hint = "Commit the fix, or name the old code with --pre-rev and the fix with --post-rev.";
  return new Refusal("bad-repro", "the old code and the fix are the same revision", hint);
}

async function orderedCommits(git: Git, pre: string, post: string): Promise<Revisions> {
  const [preRev, postRev] = [await requireCommit(git, pre), await requireCommit(git, post)];
  if (preRev === postRev) throw sameRevision();
  if (await isAncestor(git, preRev, postRev)) return { preRev, postRev };
  throw new Refusal("bad-repro", `${pre} is not an ancestor of ${post}`, "--pre-rev is the code before the fix.");
}

/**
 * The old commit with the fix's test files laid over it, and the files that the fix adds: a test that fails for want
 * of a new module shows no defect. Where the fix only adds files, their absence is the defect, so they stay out.
 */
async function withTestsOfFix(git: Git, { preRev, postRev }: Revisions, command: string): Promise<string> {
  const isTest = pathMatcher(TEST_FILES);
  const named = wordsOf(command);
  const raw = await git.run(["diff-tree", "-r", "-z", "--no-renames", preRev, postRev]);
  const changes = [...raw.matchAll(/:\d+ (\d+) \w+ (\w+) (\w)\0([^\0]+)\0/g)]
    .map(([, mode, blob, status, path]) => ({ mode, blob, path, isNew: status === "A" }));
  const altersCode = changes.some(({ path, isNew }) => !isNew && !isTest(path) && !PROSE.test(path));
  const overlay = changes.filter(({ path, isNew }) => isTest(path) || (isNew && (altersCode || named.includes(path))));
  if (overlay.length === 0) return preRev;
  const tree = await treeWith(git, preRev, overlay);
  return scratchCommit(git, tree, [preRev], `the tests of ${postRev} on the old code`);
}

/** The names that a run missed, if the old code never mentions any of them: then it is the fix that brings them. */
async function namesOfFix(git: Git, preRev: string, output: string): Promise<string[]> {
  const names = missingNames(output).slice(0, MOST_NAMES);
  if (names.length === 0) return [];
  const search = ["grep", "--quiet", "--word-regexp", "--fixed-strings", ...names.flatMap((name) => ["-e", name])];
  return (await git.attempt([...search, preRev, "--"])).code === 1 ? names : [];
}

/** The proof to run. The fix defaults to the task's branch or landing, and the old code to where that started. */
export interface ReproRequest extends Partial<Revisions> {
  command: string;
  artifacts?: Artifact[];
  signal?: AbortSignal;
}

/** What running a proof showed. Only with no `problem` was it recorded. */
export interface ReproResult {
  problem: string | null;
  /** The run on the old code, then the one on the fix if it came to that. */
  runs: Executed[];
}

/** Proves a defect: the command must fail on the old code with the fix's tests, and pass on the fix. */
export async function proveRepro(team: Team, who: Identity, ref: string, request: ReproRequest): Promise<ReproResult> {
  const { command, signal, artifacts = [] } = request;
  const [task, base] = await team.write(who, (draft) => [resolveTask(draft, ref), policyOf(draft).base] as const);
  if (base === null) throw new Refusal("no-git", "without git there is no old code to run", "Leave out --command.");
  const git = callersGit(team);
  const fix = request.postRev ?? task.mergeCommit ?? (task.branch && await requireBranch(git, task.branch));
  if (!fix) throw new Refusal("no-branch", `${task.ref} has no branch`, "Name the fix with --post-rev.");
  const post = await requireCommit(git, fix);
  const old = request.preRev ??
    (post === task.mergeCommit
      ? `${post}^`
      : await forkPoint(git, post, [await requireBranch(git, task.base ?? base)]));
  const revisions = await orderedCommits(git, old, post);

  const project = gitAt(team.project, team.host.env);
  const overlay = await withTestsOfFix(project, revisions, command);
  const [before] = await runChecks(team, { commands: [command], commit: overlay, signal });
  if (before.outcome === "pass") {
    const problem = `the defect is not proved: "${command}" passes on the old code too, with the fix's tests and ` +
      "new files laid over it. Add a test that fails without the fix's changes to the old files.";
    return { problem, runs: [before] };
  }
  const explain = (what: string, run: Executed): string => `${what}: ${describeRed(team, run)}`;
  if (before.outcome !== "fail") {
    return { problem: explain("no test ran to its end on the old code", before), runs: [before] };
  }
  const lacking = await namesOfFix(project, revisions.preRev, outputOf(team, before) ?? "");
  if (lacking.length > 0) {
    const what = `the defect is not proved: the old code fails only for want of ${sample(lacking)}, which is new. ` +
      "Add a test, in a file of its own, that shows the wrong behaviour through what the old code already has";
    return { problem: explain(what, before), runs: [before] };
  }
  const [after] = await runChecks(team, { commands: [command], commit: post, signal });
  const runs = [before, after];
  if (after.outcome !== "pass") return { problem: explain("the fix does not pass", after), runs };
  // `audit --replay` needs this commit, and no branch holds it.
  if (overlay !== revisions.preRev) await project.run(["update-ref", `refs/teamwork/repro/${overlay}`, overlay]);
  await team.write(
    who,
    (draft) => recordRepro(draft, { task: task.ref, ...revisions, pre: before, post: after, artifacts }),
  );
  return { problem: null, runs };
}

/** Records a proof in the actor's own words. With git, the revisions must be commits in that order. */
export async function tellRepro(team: Team, who: Identity, told: ToldRepro): Promise<Repro> {
  const { base } = await team.read(policyOf);
  if (told.preRev === told.postRev) throw sameRevision();
  const revisions = base === null ? {} : await orderedCommits(callersGit(team), told.preRev, told.postRev);
  return team.write(who, (draft) => attestRepro(draft, { ...told, ...revisions }));
}
