import { commitIdentity, identityVariables } from "../engine/commit-identity.ts";
import { commitMessage, type CommitText } from "../engine/commit-message.ts";
import type { Policy } from "../engine/policy.ts";
import { Refusal } from "../engine/refusal.ts";
import { roleTitle } from "../engine/roles.ts";
import { teamRecord } from "../engine/team.ts";
import { Git } from "../git/git.ts";
import { repositoryRoot } from "../git/repository.ts";
import type { Env } from "../platform/host.ts";
import type { Team } from "../store/team.ts";

/** Git in the team's project, or in one of its worktrees. */
export function gitOf(team: Team, folder: string = team.project): Git {
  return new Git(folder, team.host.env);
}

/** The variables under which a role commits. Where the policy says `user`, git's own identity stands. */
export function identityOf(team: Team, { author }: Policy, role: string): Env {
  return author === "user" ? {} : identityVariables(commitIdentity(role, team.host.env));
}

/** A commit's message. Under the user's identity, a trailer names the role. */
export function styledMessage({ author }: Policy, text: CommitText): string {
  const role: Record<string, string> = author === "user" ? { "Teamwork-Role": roleTitle(text.role) } : {};
  return commitMessage({ ...text, trailers: { ...role, ...text.trailers } });
}

/** The top of the checkout around a folder, or a refusal in a team without git. */
export async function requireCheckout(team: Team, folder: string): Promise<string> {
  const root = await team.read((state) => teamRecord(state).git) && await repositoryRoot(gitOf(team, folder));
  if (root) return root;
  throw new Refusal("no-repository", "this team has no git repository", "Give it one with: teamwork repo");
}
