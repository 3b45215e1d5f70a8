import { refuseLaunched } from "../engine/actor.ts";
import { setPolicy } from "../engine/policy.ts";
import { Refusal } from "../engine/refusal.ts";
import { patch } from "../engine/state.ts";
import { TEAM, TEAM_ID, teamRecord } from "../engine/team.ts";
import { Git } from "../git/git.ts";
import { remoteNames } from "../git/remotes.ts";
import { currentBranch } from "../git/repository.ts";
import { findCommit } from "../git/revisions.ts";
import type { Host } from "../platform/host.ts";
import { findProject, type Selection } from "../store/locate.ts";
import { openRecovered } from "./open-team.ts";
import type { Team } from "../store/team.ts";
import { createRepository, enclosingRepository, makeFirstCommit } from "./new-repository.ts";
import { baseBranch, requireAtRoot, requireFolder } from "./set-up.ts";

/** A repository, and what was just done to it. */
export interface RepositoryReport {
  root: string;
  created: boolean;
  committed: boolean;
  /** `null` on a detached HEAD. */
  branch: string | null;
  /** `null` before the first commit. */
  head: string | null;
  /** How many paths are changed or untracked. */
  uncommitted: number;
  remotes: string[];
  /** The team that had no git, and now has. */
  adoptedBy: string | null;
  notes: string[];
}

/** The selected team, if it has no git yet and the caller may change that. */
async function teamWithoutGit(host: Host, selection: Selection): Promise<Team | undefined> {
  const team = await openRecovered(host, selection);
  const { git, parent } = await team.read(teamRecord);
  if (git) return undefined;
  if (parent) {
    // Its leader is its user, and could otherwise land past the parent's checks.
    const hint = `Its work lands through ${parent.agent}, in team ${parent.team}.`;
    throw new Refusal("child-team", `${team.name} is a child team, which has no git of its own`, hint);
  }
  await team.write(team.identity(), (draft) => refuseLaunched(draft.actor, "give the team a repository"));
  return team;
}

function adopt(team: Team, base: string): Promise<void> {
  return team.write(team.identity(), (draft) => {
    draft.record({ action: "team.git", target: team.name, detail: base }, patch(TEAM, TEAM_ID, { git: true }));
    setPolicy(draft, { base });
  });
}

/** Makes sure that the project is a repository, with a commit if asked, and that the selected team uses it. */
export async function ensureRepository(host: Host, selection: Selection, commit: boolean): Promise<RepositoryReport> {
  const start = requireFolder(host, selection);
  const project = findProject(start);
  const team = project ? await teamWithoutGit(host, selection) : undefined;
  const found = await enclosingRepository(new Git(project ?? start, host.env));
  const git = new Git(found ?? project ?? start, host.env);
  if (team) requireAtRoot(team.project, git.cwd);
  if (!found) await createRepository(git, "main");
  const base = team && await baseBranch(git);
  const head = (): Promise<string | undefined> => findCommit(git, "HEAD");
  const committed = commit && !await head();
  const notes = committed ? await makeFirstCommit(git) : [];
  if (team && base) await adopt(team, base);
  const status = await git.run(["--no-optional-locks", "status", "--porcelain"]);
  return {
    root: git.cwd,
    created: !found,
    committed,
    branch: await currentBranch(git) ?? null,
    head: await head() ?? null,
    uncommitted: status.split("\n").filter(Boolean).length,
    remotes: await remoteNames(git),
    adoptedBy: team?.name ?? null,
    notes,
  };
}
