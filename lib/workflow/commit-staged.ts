import { providedIn } from "../checks/provisions.ts";
import type { CommitText } from "../engine/commit-message.ts";
import type { Policy } from "../engine/policy.ts";
import type { GitResult } from "../git/git.ts";
import { hookOptions } from "../git/hooks.ts";
import type { LocalChange } from "../git/status.ts";
import type { Team } from "../store/team.ts";
import { gitOf, identityOf, styledMessage } from "./team-git.ts";

const OUTPUT_CHARS = 4000;

/** Commits what is staged as a role. The project's hooks and its signing apply. */
export async function commitStaged(
  team: Team,
  folder: string,
  policy: Policy,
  text: CommitText,
  { attended, only = [] }: { attended: boolean; only?: readonly string[] },
): Promise<GitResult> {
  const args = ["-c", "maintenance.auto=false", "commit", "--quiet", "--cleanup=whitespace", "--file=-", "--", ...only];
  const options = { stdin: styledMessage(policy, text), env: identityOf(team, policy, text.role), detached: !attended };
  return gitOf(team, folder).attempt([...await hookOptions(gitOf(team)), ...args], options);
}

/** The end of what a failed commit printed. */
export function commitOutput({ stdout, stderr }: GitResult): string {
  return `${stdout}\n${stderr}`.trim().slice(-OUTPUT_CHARS).toWellFormed();
}

/** The changes less the files that the policy's `copy` and `setup` put into the worktree. */
export function withoutProvided(worktree: string, changes: readonly LocalChange[]): LocalChange[] {
  const isProvided = providedIn(worktree);
  return changes.filter(({ path, code }) => code !== "??" || !isProvided(path));
}
