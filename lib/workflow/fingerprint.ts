import { callersFolder } from "../checks/artifacts.ts";
import { policyOf } from "../engine/policy.ts";
import { TASKS } from "../engine/task.ts";
import { Git } from "../git/git.ts";
import { requireBranch } from "../git/repository.ts";
import { requireCommit } from "../git/revisions.ts";
import { sha256 } from "../platform/sha256.ts";
import type { Team } from "../store/team.ts";
import { gitOf } from "./team-git.ts";

/** The code that a command is run on: a commit, or without git the project folder as it is. */
export type Code =
  & { fingerprint: string }
  & ({ commit: string; cwd?: undefined } | { cwd: string; commit?: undefined });

/** Git where the caller stands, if that is in the project, so that `HEAD` means the caller's own. */
export function callersGit(team: Team): Git {
  return new Git(callersFolder(team), team.host.env);
}

/** A hash of a commit's tree less `docs/Team`, which each landing writes to after its checks. */
async function fingerprintOf(git: Git, revision: string): Promise<string | undefined> {
  const entries = await git.ask(["ls-tree", "-z", "--full-tree", revision, "--", ".", "docs/"]);
  if (entries === undefined) return undefined;
  const kept = entries.split("\0").filter((entry) => !/^040000 \S+ \S+\tdocs\/Team$/.test(entry));
  return (await sha256(kept.join("\0"))).slice(0, 32);
}

// Without git there is no tree to compare, so each finished task counts as a change.
function baseOf(team: Team): Promise<{ base: string | null; withoutGit: string }> {
  return team.read((state) => ({
    base: policyOf(state).base,
    withoutGit: `${state.count(TASKS, { status: "done" })} done`,
  }));
}

/** Names the code that the base has now. Evidence is fresh while it carries this fingerprint. */
export async function baseFingerprint(team: Team): Promise<string> {
  const { base, withoutGit } = await baseOf(team);
  if (base === null) return withoutGit;
  return await fingerprintOf(gitOf(team), `refs/heads/${base}`) ?? "no base";
}

/** The code at a revision, which by default is the base. */
export async function codeAt(team: Team, revision?: string): Promise<Code> {
  const { base, withoutGit } = await baseOf(team);
  if (base === null) return { cwd: team.project, fingerprint: withoutGit };
  const git = callersGit(team);
  const commit = await (revision === undefined ? requireBranch(git, base) : requireCommit(git, revision));
  return { commit, fingerprint: (await fingerprintOf(git, commit))! };
}
