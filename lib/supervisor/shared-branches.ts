import { type Run, RUNS } from "../engine/run.ts";
import type { Task } from "../engine/task.ts";
import { branchHistory, type Stay } from "../git/branch-history.ts";
import { openPullRequestUrl } from "../git/gh.ts";
import type { Git } from "../git/git.ts";
import { remoteNames } from "../git/remotes.ts";
import { repositoryRoot } from "../git/repository.ts";
import { exists } from "../platform/files.ts";
import type { Team } from "../store/team.ts";
import { gitOf } from "../workflow/team-git.ts";

/** An open pull request, the branch that it comes from, and the task of the teammate who answers for it. */
export interface Authored {
  url: string;
  branch: string;
  task: Task;
}

/** What ties a teammate to a branch. */
interface Claim {
  task: Task;
  branch: string;
  hasCommitted: boolean;
  runs: Run[];
}

function seconds(time: string | null): number {
  return time === null ? Infinity : Math.floor(Date.parse(time) / 1000);
}

/** The branches that were committed on during a teammate's runs, or else the one that it left its edits on. */
function claimsOf(task: Task, runs: Run[], history: readonly Stay[]): Claim[] {
  if (runs.length === 0) return [];
  const isDuringRun = (time: number): boolean =>
    runs.some(({ started, ended }) => seconds(started) <= time && time <= seconds(ended));
  const committed = history.filter(({ commits }) => commits.some(isDuringRun));
  const hasCommitted = committed.length > 0;
  const stays = hasCommitted ? committed : [history.find(({ since }) => since <= seconds(runs[0].ended))!];
  return stays.flatMap(({ branch }) => branch ? [{ task, branch, hasCommitted, runs }] : []);
}

/** Git cannot tell apart teammates who ran at once. One who reported the pull request goes first, then the latest. */
function likeliest(claims: readonly Claim[], url: string): Claim {
  const names = ({ message }: Run): boolean => message.split(url).slice(1).some((rest) => !/^\d/.test(rest));
  const rank = ({ hasCommitted, runs }: Claim): number => 2 * Number(hasCommitted) + Number(runs.some(names));
  return claims.toSorted((a, b) => rank(b) - rank(a) || b.runs[0].started.localeCompare(a.runs[0].started))[0];
}

async function pullRequestsIn(team: Team, git: Git, tasks: readonly Task[]): Promise<Authored[]> {
  if ((await remoteNames(git)).length === 0) return [];
  const history = await branchHistory(git);
  const claims = await team.read((state) =>
    tasks.flatMap((task) => claimsOf(task, state.list(RUNS, { task: task.ref, order: "newest" }), history))
  );
  // A pull request from the main branch, such as a release, is no teammate's.
  const main = await git.ask(["symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"]);
  const found: Authored[] = [];
  for (const [branch, rivals] of Map.groupBy(claims, ({ branch }) => branch)) {
    const url = main === `refs/remotes/origin/${branch}` ? undefined : await openPullRequestUrl(git, branch);
    if (url) found.push({ url, branch, task: likeliest(rivals, url).task });
  }
  return found;
}

/** The open pull requests of teammates in shared checkouts. They have no branch on record, so the reflog is read. */
export async function sharedPullRequests(team: Team, tasks: readonly Task[]): Promise<Authored[]> {
  const roots = await Promise.all(
    tasks.map(({ cwd }) => cwd && !exists(cwd) ? undefined : repositoryRoot(gitOf(team, cwd ?? team.project))),
  );
  const found: Authored[] = [];
  for (const [root, sharers] of Map.groupBy(tasks, (_, index) => roots[index])) {
    if (root) found.push(...await pullRequestsIn(team, gitOf(team, root), sharers));
  }
  return found;
}
