import { refuseLaunched } from "../../engine/actor.ts";
import { setStopped } from "../../engine/message-route.ts";
import { Refusal } from "../../engine/refusal.ts";
import { AGENTS } from "../../engine/roster.ts";
import { type Task, TASKS } from "../../engine/task.ts";
import { readBranches } from "../../git/branches.ts";
import { isAncestor } from "../../git/revisions.ts";
import { subfolders } from "../../platform/files.ts";
import { retireKeptLedger } from "../../store/kept-ledger.ts";
import { workspaceFolder } from "../../store/layout.ts";
import type { Team } from "../../store/team.ts";
import { shutDown } from "../../supervisor/stopping.ts";
import { gitOf } from "../../workflow/team-git.ts";
import { defineCommand } from "../_core/command.ts";
import { openNamed, TEAM_FIELD } from "./_team.ts";
import { tidiedLines, tidyWorktrees } from "./_worktrees.ts";

/** Deletes the branches that hold nothing which their base lacks, and returns the others. */
async function pruneBranches(team: Team, tasks: readonly Task[]): Promise<string[]> {
  const git = gitOf(team);
  const branches = tasks.length > 0 ? await readBranches(git) : undefined;
  const kept: string[] = [];
  for (const { branch, base } of tasks) {
    const found = branches?.get(branch!);
    if (!found) continue;
    const isSpent = found.checkout === null && await isAncestor(git, found.tip, `refs/heads/${base}`);
    if (!isSpent || (await git.attempt(["branch", "-D", found.name])).code !== 0) kept.push(found.name);
  }
  return kept;
}

/** Moves the team's folder to where no command looks for a team. */
function shelve(team: Team): string {
  const shelf = `${workspaceFolder(team.project)}/Disbanded`;
  const path = `${shelf}/${team.name}-${team.host.now().toISOString().replace(/\D/g, "")}`;
  Deno.mkdirSync(shelf, { recursive: true });
  Deno.renameSync(team.paths.folder, path);
  retireKeptLedger(team.paths);
  return path;
}

export default defineCommand({
  summary: "Stop every teammate and remove the team, losing no work",
  details: "Branches with commits and worktrees with uncommitted changes are kept. " +
    "The team's records move to .pi/Teamwork/Disbanded.",
  examples: ["teamwork teams disband my-feature"],
  args: ["team"],
  input: { team: TEAM_FIELD },
  async run({ team: name }, context) {
    const team = await openNamed(context, name);
    await team.write(team.identity(), (draft) => {
      refuseLaunched(draft.actor, "disband its team");
      for (const agent of draft.list(AGENTS)) setStopped(draft, agent, true);
    });
    const { leftovers } = await shutDown(team, team.identity());
    if (leftovers.length > 0) {
      throw new Refusal("processes-left", `these processes would not end: ${leftovers.join(", ")}`, "End them first.");
    }
    const tasks = await team.read((state) => state.list(TASKS).filter(({ branch }) => branch !== null));
    const worktrees = await tidyWorktrees(team, tasks);
    const inside = `${team.paths.runtime}/Worktrees`;
    if (subfolders(inside).length > 0) {
      throw new Refusal("holds-work", `the team is stopped, but ${inside} holds work`, "Commit or move it first.");
    }
    const branches = await pruneBranches(team, tasks);
    return { team: team.name, worktrees, branches, records: shelve(team) };
  },
  text: ({ team, worktrees, branches, records }) => [
    `Disbanded ${team}. Its records are in ${records}`,
    ...branches.map((branch) => `Kept the branch ${branch}`),
    ...tidiedLines(worktrees),
  ],
});
