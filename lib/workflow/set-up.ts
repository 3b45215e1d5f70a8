import { basename } from "pathe";
import { teamName } from "../engine/names.ts";
import { type Policy, setPolicy } from "../engine/policy.ts";
import { Refusal } from "../engine/refusal.ts";
import { enrol, validAgentName } from "../engine/roster.ts";
import { defined, put } from "../engine/state.ts";
import { FORMAT, NEW_TEAM, TEAM, TEAM_ID, type TeamRecord } from "../engine/team.ts";
import { Git } from "../git/git.ts";
import { currentBranch, repositoryRoot, requireBranch } from "../git/repository.ts";
import { exists } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { workspaceFolder } from "../store/layout.ts";
import { defaultTeamName, findProject, findTeamName, type Selection, startFolder } from "../store/locate.ts";
import { Team } from "../store/team.ts";

/** How a team is set up. For a team that exists, only `agents` and `policy` count. */
export interface SetUp {
  agents?: readonly string[];
  /** The roster of a new team that is given no `agents`. */
  agentsIfNew?: readonly string[];
  policy?: Partial<Policy>;
  record?: Partial<Pick<TeamRecord, "goal" | "harness" | "budget" | "parent">>;
  /** Whether landings commit `AGENTS.md` and `docs/Team/`. */
  docs: boolean;
  /** Whether to use a repository, and create one where there is none. `"if-present"` never creates one. */
  git: boolean | "if-present";
}

export interface SetUpResult {
  team: Team;
  created: boolean;
  createdRepository: boolean;
}

async function createRepository(git: Git, base: string): Promise<void> {
  await git.run(["init", "--quiet", `--initial-branch=${base}`]);
  const identity = ["-c", "user.name=CEO", "-c", "user.email=ceo@agents.nidvue.com"];
  await git.run(["add", "--all"]);
  await git.run([...identity, "commit", "--quiet", "--allow-empty", "--message=chore(repo): start the repository"]);
}

async function baseBranch(git: Git, named: string | null | undefined): Promise<string> {
  const base = named ?? await currentBranch(git);
  if (!base) throw new Refusal("no-base", "HEAD is not on a branch", "Check one out, or name it with --base.");
  await requireBranch(git, base);
  return base;
}

/** Creates the selected team, or adds to it. A project with git is always the root of its repository. */
export async function setUpTeam(host: Host, selection: Selection, setUp: SetUp): Promise<SetUpResult> {
  setUp.agents?.forEach(validAgentName);
  const start = startFolder(host, selection);
  const known = findProject(start);
  const root = setUp.git ? await repositoryRoot(new Git(known ?? start, host.env)) : undefined;
  const project = known ?? root ?? start;
  const typed = selection.team ?? (host.env.TEAMWORK_TEAM || defaultTeamName(project) || basename(project));
  const team = new Team(host, project, findTeamName(project, typed) ?? teamName(typed));
  const isNew = !exists(team.paths.ledger);

  const git = new Git(project, host.env);
  const createdRepository = isNew && setUp.git === true && root === undefined;
  if (createdRepository) await createRepository(git, setUp.policy?.base ?? "main");
  const usesGit = createdRepository || root !== undefined;
  const base = usesGit && (isNew || setUp.policy?.base) ? await baseBranch(git, setUp.policy?.base) : undefined;

  Deno.mkdirSync(team.paths.runtime, { recursive: true });
  Deno.writeTextFileSync(`${workspaceFolder(project)}/.gitignore`, "*\n");
  const created = await team.write(team.identity(), (draft) => {
    const created = draft.get(TEAM, TEAM_ID) === undefined;
    if (created) {
      const facts = { name: team.name, format: FORMAT, created: draft.now, git: usesGit, docs: setUp.docs };
      const record = { ...NEW_TEAM, ...defined(setUp.record ?? {}), ...facts };
      draft.record({ action: "team.create", target: team.name, detail: record.goal }, put(TEAM, TEAM_ID, record));
    }
    const policy = defined({ ...setUp.policy, base });
    if (Object.keys(policy).length > 0) setPolicy(draft, policy);
    for (const name of setUp.agents ?? (created && setUp.agentsIfNew || [])) enrol(draft, name);
    return created;
  });
  return { team, created, createdRepository };
}
