import { refuseLaunched, resolveActor } from "../../engine/actor.ts";
import { PUBLICATION, type Publication, PUBLICATION_ID } from "../../engine/publication.ts";
import { Refusal } from "../../engine/refusal.ts";
import { put } from "../../engine/state.ts";
import { collapse, cut } from "../../engine/text.ts";
import { openPullRequestUrl, runGh } from "../../git/gh.ts";
import type { Git } from "../../git/git.ts";
import { pushCommit, remoteNames, withoutCredentials } from "../../git/remotes.ts";
import { requireBranch } from "../../git/repository.ts";
import type { SpawnOptions } from "../../platform/process.ts";
import type { Team } from "../../store/team.ts";
import { stopReasons } from "../../workflow/stop.ts";
import { gitOf } from "../../workflow/team-git.ts";
import { goalBranchName } from "./goal-team.ts";
import { pullRequestBody } from "./pull-request-body.ts";
import { pursuitOf } from "./record.ts";
import { goalReport } from "./report.ts";

/** Where to publish. What is left out is as it was last time, or else the usual. */
export interface Destination {
  remote?: string;
  into?: string;
}

function chooseRemote(remotes: string[], named: string | undefined): string {
  const remote = named ?? (remotes.length === 1 ? remotes[0] : "origin");
  if (remotes.includes(remote)) return remote;
  if (remotes.length === 0) {
    throw new Refusal("no-remote", "this repository has no remote", "Add one with: git remote add origin URL");
  }
  throw new Refusal("no-remote", `there is no remote "${remote}"`, `Choose one with --remote: ${remotes.join(", ")}`);
}

/** Where gh acts on the repository of one remote. Among several it would otherwise choose by itself. */
async function forgeOf(git: Git, remotes: string[], remote: string): Promise<SpawnOptions> {
  if (remotes.length === 1) return git;
  const address = withoutCredentials(await git.run(["remote", "get-url", "--", remote]));
  return { cwd: git.cwd, env: { ...git.env, GH_REPO: address } };
}
/** The remote's branches, and which is its default. */
async function remoteBranches(git: Git, remote: string): Promise<{ names: string[]; usual: string | undefined }> {
  const listing = await git.run(["ls-remote", "--symref", "--", remote, "HEAD", "refs/heads/*"]);
  const names = [...listing.matchAll(/^\w+\trefs\/heads\/(.+)$/gm)].map(([, name]) => name);
  return { names, usual: /^ref: refs\/heads\/(.+)\tHEAD$/m.exec(listing)?.[1] };
}

/**
 * Pushes the base, and opens its draft pull request or renews that one's description. It never forces a push, and
 * never pushes to the branch that the pull request is for: such a base goes to `teamwork/<goal>` instead.
 */
export async function publish(team: Team, destination: Destination): Promise<Publication & { created: boolean }> {
  const { cutFrom, earlier, head } = await team.read((state) => {
    refuseLaunched(resolveActor(state, team.identity()), "publish");
    const earlier = state.get(PUBLICATION, PUBLICATION_ID);
    return { cutFrom: pursuitOf(state).cutFrom, earlier, head: state.head };
  });
  const report = await goalReport(team);
  const { base } = report;
  if (base === null) {
    throw new Refusal("no-repository", `team ${team.name} has no git`, "Give it git with: teamwork repo");
  }
  const git = gitOf(team);
  const commit = await requireBranch(git, base);
  const remotes = await remoteNames(git);
  const remote = chooseRemote(remotes, destination.remote ?? earlier?.remote);
  const forge = await forgeOf(git, remotes, remote);

  const { names, usual } = await remoteBranches(git, remote);
  const wanted = destination.into ? [destination.into] : [earlier?.into, cutFrom, usual];
  const into = wanted.find((name) => name && names.includes(name));
  if (!into) {
    const message = `${remote} has no branch ${destination.into ?? "to open the pull request for"}`;
    throw new Refusal("no-target", message, "Name one of its branches with --into.");
  }
  const title = cut(collapse(report.goal) || team.name, 120);
  const branch = base === into || base === usual ? goalBranchName(title) : base;
  const existing = await openPullRequestUrl(forge, branch, into);
  const reasons = (await stopReasons(team, { replay: true })).map(({ message }) => message);
  const body = pullRequestBody(report, reasons, `${head.n} ${head.hash}`);

  await pushCommit(git, remote, commit, branch);
  const create = ["create", "--draft", `--head=${branch}`, `--base=${into}`, `--title=${title}`];
  const printed = await runGh(forge, ["pr", ...(existing ? ["edit", existing] : create), "--body-file=-"], body);
  const publication = { url: existing ?? printed.split("\n").at(-1)!, remote, branch, into, commit };
  await team.write(team.identity(), (draft) => {
    const entry = { action: "team.publish", target: branch, detail: publication.url, rev: commit };
    draft.record(entry, put(PUBLICATION, PUBLICATION_ID, publication));
  });
  return { ...publication, created: !existing };
}
