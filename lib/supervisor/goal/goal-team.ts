import { notifyCommandOf, setNotifyCommand } from "../../engine/feed.ts";
import { copyMemory } from "../../engine/memory-copy.ts";
import { MEMORIES } from "../../engine/memory.ts";
import { slug, teamName } from "../../engine/names.ts";
import { policyOf, setPolicy } from "../../engine/policy.ts";
import { EXIT, Refusal } from "../../engine/refusal.ts";
import { AGENTS, enrol, ROLES } from "../../engine/roster.ts";
import { setHarness } from "../../engine/staffing.ts";
import { type Draft, patch, type State } from "../../engine/state.ts";
import { TASKS } from "../../engine/task.ts";
import { TEAM, TEAM_ID, teamRecord } from "../../engine/team.ts";
import { collapse, cut } from "../../engine/text.ts";
import { createBranch } from "../../git/branches.ts";
import { Git } from "../../git/git.ts";
import { remoteNames } from "../../git/remotes.ts";
import { branchTip, currentBranch } from "../../git/repository.ts";
import { findCommit } from "../../git/revisions.ts";
import { exists } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { defaultTeamName, findProject, findTeamName, type Selection, setCurrentTeam } from "../../store/locate.ts";
import type { Team } from "../../store/team.ts";
import { enclosingRepository, makeFirstCommit } from "../../workflow/new-repository.ts";
import { openRecovered } from "../../workflow/open-team.ts";
import { baseBranch, requireFolder, setUpTeam } from "../../workflow/set-up.ts";
import { notePursuit } from "./record.ts";

/** The least that a goal needs: someone to write and someone else to review. The supervisor adds more as work is ready. */
const ESSENTIAL_ROLES = ["developer", "reviewer"];
const NAME_LENGTH = 40;

/** The team that a goal belongs to, or would inherit from. */
export interface Whereabouts {
  /** The team that is named, else the current one. */
  team: Team | undefined;
  /** `continue`: it has this goal. `adopt`: it has none yet. `new`: the goal needs a team of its own. */
  action: "continue" | "adopt" | "new";
}

/** Finds out which team a goal is for. Without a goal, that is the current team. It changes nothing. */
export async function locateGoal(host: Host, selection: Selection, goal: string | undefined): Promise<Whereabouts> {
  const project = findProject(requireFolder(host, selection));
  const typed = selection.team ?? (host.env.TEAMWORK_TEAM || undefined);
  const named = project && typed && findTeamName(project, typed);
  const name = named || (project && defaultTeamName(project));
  const team = name ? await openRecovered(host, { project, team: name }) : undefined;
  const record = await team?.read(teamRecord);
  const isSelected = record !== undefined && (!typed || !!named);
  if (isSelected && record.git && record.goal !== "" && (goal ?? record.goal) === record.goal) {
    return { team, action: "continue" };
  }
  if (goal === undefined) {
    const hint = 'Start one with: teamwork run "GOAL". A team without a goal or without git runs with: teamwork start';
    throw new Refusal("no-goal", "there is no goal to continue", hint, EXIT.usage);
  }
  if (isSelected && record.git && record.goal === "") return { team, action: "adopt" };
  if (!named) return { team, action: "new" };
  const reason = record!.git ? `already has the goal "${cut(collapse(record!.goal), 80)}"` : "has no git";
  throw new Refusal("other-goal", `team ${named} ${reason}`, "Name a new team with --team, or leave it out.");
}

/** The goal's first words. */
function shortName(goal: string): string {
  const line = collapse(goal);
  return line.length <= NAME_LENGTH ? line : cut(line, NAME_LENGTH + 1).replace(/ \S*$/, "");
}

function freeTeamName(project: string | undefined, goal: string): string {
  const wanted = teamName(shortName(goal));
  let name = wanted;
  for (let number = 2; project && findTeamName(project, name); number++) name = `${wanted}-${number}`;
  return name;
}

/** The name of the branch that a goal is published from. */
export function goalBranchName(goal: string): string {
  return `teamwork/${slug(shortName(goal), NAME_LENGTH)}`;
}

/** Cuts a branch for the goal where others may depend on the current one, or where none is checked out. */
async function ownBranch(git: Git, goal: string): Promise<string | undefined> {
  if (!await enclosingRepository(git) || !await findCommit(git, "HEAD")) return undefined;
  const isPrivate = (await remoteNames(git)).length === 0 && await currentBranch(git) !== undefined;
  return isPrivate ? undefined : await createBranch(git, goalBranchName(goal), "HEAD");
}

/** Reads what a new team takes over from an earlier one, and gives the rule that records it. */
function inheritance(state: State): (draft: Draft) => void {
  const { name, harness } = teamRecord(state);
  const { base: _base, ...policy } = policyOf(state);
  const [roles, agents, memories] = [state.list(ROLES), state.list(AGENTS), state.list(MEMORIES)];
  const notifyCommand = notifyCommandOf(state);
  return (draft) => {
    setPolicy(draft, policy);
    if (notifyCommand) setNotifyCommand(draft, notifyCommand);
    if (harness) setHarness(draft, "all", harness);
    for (const { name, role, harness, prompt } of agents) {
      if (harness || !draft.get(ROLES, role)) enrol(draft, name, { role, harness, prompt });
    }
    for (const { name, harness } of roles.filter((role) => role.harness && draft.get(ROLES, role.name))) {
      draft.record({ action: "harness.set", target: name, detail: harness!.harness }, patch(ROLES, name, { harness }));
    }
    copyMemory(draft, memories, name);
  };
}

/** Gives a goal its team and its base branch, and makes that team the current one. Returns what to tell the user. */
export async function startGoal(
  host: Host,
  selection: Selection,
  { team: found, action }: Whereabouts,
  { goal, base: namedBase }: { goal: string; base?: string },
): Promise<{ team: Team; notes: string[] }> {
  const git = new Git(found?.project ?? requireFolder(host, selection), host.env);
  const adopted = action === "adopt" ? found : undefined;
  const hasBegun = await adopted?.read((state) => state.count(TASKS) > 0);
  const cutBranch = namedBase || hasBegun ? undefined : await ownBranch(git, goal);
  const name = adopted?.name ?? selection.team ?? (host.env.TEAMWORK_TEAM || freeTeamName(found?.project, goal));
  const setUp = { docs: false, git: true, policy: { base: namedBase ?? cutBranch } };
  const { team, notes } = await setUpTeam(host, { project: selection.project, team: name }, setUp);
  const base = await baseBranch(git, (await team.read(policyOf)).base);
  const told = await branchTip(git, base) ? notes : await makeFirstCommit(git.at(team.project));

  const earlier = !adopted && found && (await found.read(teamRecord)).git ? found : undefined;
  const inherit = await earlier?.read(inheritance);
  if (earlier && exists(earlier.paths.settings)) Deno.copyFileSync(earlier.paths.settings, team.paths.settings);
  const cutFrom = (cutBranch && await currentBranch(git)) ?? null;
  await team.write(team.identity(), (draft) => {
    draft.record({ action: "team.goal", target: "goal", detail: goal }, patch(TEAM, TEAM_ID, { goal }));
    inherit?.(draft);
    if (draft.count(ROLES) === 0) enrol(draft, "architect");
    notePursuit(draft, "start", `landing on ${base}`, { since: draft.head.n, cutFrom });
  });
  setCurrentTeam(team);
  const isDirty = await git.run(["--no-optional-locks", "status", "--porcelain", "--untracked-files=no"]) !== "";
  return {
    team,
    notes: isDirty ? [...told, "You have uncommitted changes. Agents see only what is committed."] : told,
  };
}

/** Adds the roles that no goal can do without. */
export function enrolEssentials(draft: Draft): void {
  for (const role of ESSENTIAL_ROLES) if (!draft.get(ROLES, role)) enrol(draft, role);
}
