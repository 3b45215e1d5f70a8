import { basename } from "pathe";
import { teamName } from "../engine/names.ts";
import { type Policy, setPolicy } from "../engine/policy.ts";
import { EXIT, messageOf, Refusal } from "../engine/refusal.ts";
import { enrol, validAgentName } from "../engine/roster.ts";
import { defined, type Draft, put } from "../engine/state.ts";
import { FORMAT, NEW_TEAM, TEAM, TEAM_ID, type TeamRecord, teamRecord } from "../engine/team.ts";
import { Git } from "../git/git.ts";
import { branchTip, currentBranch, requireBranch } from "../git/repository.ts";
import { findExecutable } from "../platform/executable.ts";
import { pathInside } from "../platform/file-tree.ts";
import { unlessMissing } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { lostLedger, partedCopy } from "../store/kept-ledger.ts";
import { createTeamFolder } from "../store/layout.ts";
import { statLedger } from "../store/ledger-file.ts";
import { defaultTeamName, findProject, findTeamName, type Selection, startFolder } from "../store/locate.ts";
import type { Notify } from "../store/store.ts";
import { Team } from "../store/team.ts";
import { createRepository, enclosingRepository, makeFirstCommit } from "./new-repository.ts";
import { scaffoldTeam } from "./scaffold.ts";
import { skillOverride } from "./skill-bundle.ts";
import { DOCS } from "./team-docs.ts";
import { gitOf } from "./team-git.ts";

/** How a team is set up. For a team that exists, only `agents`, `policy` and `force` count. */
export interface SetUp {
  agents?: readonly string[];
  /** The roster of a new team that is given no `agents`. */
  agentsIfNew?: readonly string[];
  policy?: Partial<Policy>;
  record?: Partial<Pick<TeamRecord, "goal" | "harness" | "budget" | "parent">>;
  /** Whether landings commit `AGENTS.md` and `docs/Team/`. */
  docs: boolean;
  /**
   * Whether to use a repository, and create one where there is none.
   * `"if-present"` never creates one, and does without git where there is no branch to land on.
   */
  git: boolean | "if-present";
  /** Whether to renew the generated charters and guides. */
  force?: boolean;
  /** Told of what the store does by itself, such as an import. */
  notify?: Notify;
}

/** What set-up did. */
export interface SetUpResult {
  team: Team;
  created: boolean;
  createdRepository: boolean;
  /** What the user should be told, one sentence or two each. */
  notes: string[];
}

/** The folder that a command was pointed at, which must be a folder. */
export function requireFolder(host: Host, selection: Selection): string {
  const start = startFolder(host, selection);
  if (Deno.statSync(start).isDirectory) return start;
  throw new Refusal("no-folder", `${start} is not a folder`, "Correct --project.", EXIT.usage);
}

/** Refuses a project that lies deeper in a repository: branches and worktrees are of the whole one. */
export function requireAtRoot(project: string, root: string): void {
  if (project === root) return;
  const message = `the teams of ${project} are inside the repository ${root}`;
  throw new Refusal("not-at-root", message, `A team with git belongs at the root. Run teamwork init in ${root}.`);
}

/** The branch that work is to land on. The one checked out may still await its first commit. */
export async function baseBranch(git: Git, named?: string | null): Promise<string> {
  const current = await currentBranch(git);
  const base = named ?? current;
  if (base === undefined) {
    throw new Refusal(
      "no-base",
      "HEAD is not on a branch",
      "Check one out, or name one with: teamwork init --base BRANCH",
    );
  }
  if (base !== current) await requireBranch(git, base);
  return base;
}

function selectTeam(host: Host, selection: Selection, project: string, notify?: Notify): Team {
  const typed = selection.team ?? (host.env.TEAMWORK_TEAM || defaultTeamName(project) || basename(project));
  return new Team(host, project, findTeamName(project, typed) ?? teamName(typed), notify);
}

async function repositoryFor(git: Git, use: SetUp["git"]): Promise<string | undefined> {
  if (use && findExecutable("git", git.env)) return await enclosingRepository(git);
  if (use !== true) return undefined;
  const hint = "Install git 2.38 or later, or do without branches and landing: teamwork init --no-git";
  throw new Refusal("no-git", "git is not on PATH", hint);
}

function requireRoomForDocs(project: string): void {
  const isFree = (path: string): boolean =>
    pathInside(project, path) === path &&
    unlessMissing(() => Deno.statSync(`${project}/${path}`).isDirectory) !== false;
  const taken = ["docs", DOCS].find((path) => !isFree(path));
  if (!taken) return;
  const hint = "Keep the team's documents in its own folder with: teamwork init --no-docs";
  throw new Refusal("in-the-way", `${project}/${taken} is not a plain folder`, hint);
}

function applySetUp(draft: Draft, setUp: SetUp, base: string | undefined, agents: readonly string[] = []): void {
  const policy = defined({ ...setUp.policy, base });
  if (Object.keys(policy).length > 0) setPolicy(draft, policy);
  for (const name of agents) enrol(draft, name);
}

async function extendTeam(team: Team, setUp: SetUp): Promise<SetUpResult> {
  const named = setUp.policy?.base;
  if (named && !(await team.read(teamRecord)).git) {
    throw new Refusal("no-repository", `team ${team.name} has no git, so no base`, "Give it git with: teamwork repo");
  }
  const base = named ? await baseBranch(gitOf(team), named) : undefined;
  await team.write(team.identity(), (draft) => applySetUp(draft, setUp, base, setUp.agents));
  return { team, created: false, createdRepository: false, notes: await scaffoldTeam(team, setUp) };
}

/** Records a new team. Returns false if another process got there first, and then only adds to that one. */
function recordTeam(team: Team, setUp: SetUp, base: string | undefined): Promise<boolean> {
  createTeamFolder(team.paths);
  return team.write(team.identity(), (draft) => {
    const created = draft.get(TEAM, TEAM_ID) === undefined;
    if (created) {
      const facts = { name: team.name, format: FORMAT, created: draft.now, git: base !== undefined, docs: setUp.docs };
      const record = { ...NEW_TEAM, ...defined(setUp.record ?? {}), ...facts };
      draft.record({ action: "team.create", target: team.name, detail: record.goal }, put(TEAM, TEAM_ID, record));
    }
    applySetUp(draft, setUp, base, setUp.agents ?? (created ? setUp.agentsIfNew : []));
    return created;
  });
}

async function createTeam(team: Team, setUp: SetUp, root: string | undefined): Promise<SetUpResult> {
  const git = gitOf(team);
  const named = setUp.policy?.base;
  const createdRepository = root === undefined && setUp.git === true;
  const notes: string[] = [];
  let base: string | undefined;
  if (partedCopy(team.paths)) throw lostLedger(team.name);
  if (setUp.docs) requireRoomForDocs(team.project);
  if (createdRepository) {
    await createRepository(git, base = named ?? "main");
  } else if (root === undefined) {
    if (named) throw new Refusal("no-repository", "without git there is no base", "Leave out --base.", EXIT.usage);
  } else if (setUp.git === "if-present" && !named && !await currentBranch(git)) {
    notes.push("HEAD is not on a branch, so the team has no git. Check one out, then run: teamwork repo");
  } else {
    requireAtRoot(team.project, root);
    base = await baseBranch(git, named);
    if (!await branchTip(git, base)) {
      notes.push(`${base} has no commit yet, and work needs one to start from. Commit, or run: teamwork repo`);
    }
  }
  const created = await recordTeam(team, setUp, base);
  notes.push(...await scaffoldTeam(team));
  if (createdRepository && created) {
    // The team exists by now, so a failure here is no refusal.
    const failed = (error: unknown): string[] => [`No first commit (${messageOf(error)}). Retry with: teamwork repo`];
    notes.push(...await makeFirstCommit(git).catch(failed));
  }
  return { team, created, createdRepository, notes };
}

/** Creates the selected team, or adds to it. A project with git is always the root of its repository. */
export async function setUpTeam(host: Host, selection: Selection, setUp: SetUp): Promise<SetUpResult> {
  setUp.agents?.forEach(validAgentName);
  skillOverride(host);
  const start = requireFolder(host, selection);
  const known = findProject(start);
  const existing = known === undefined ? undefined : selectTeam(host, selection, known, setUp.notify);
  await existing?.adopt();
  if (existing && statLedger(existing.paths).size > 0) return extendTeam(existing, setUp);
  const root = await repositoryFor(new Git(known ?? start, host.env), setUp.git);
  return createTeam(existing ?? selectTeam(host, selection, root ?? start, setUp.notify), setUp, root);
}
