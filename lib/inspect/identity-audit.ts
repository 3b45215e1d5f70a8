import { commitIdentity, identityDomain } from "../engine/commit-identity.ts";
import { EXIT, Refusal } from "../engine/refusal.ts";
import type { Git } from "../git/git.ts";
import type { Env } from "../platform/host.ts";
import { actingRole, type Commit, commitsIn, isRange } from "./commits.ts";

/** How one commit fared. */
export interface IdentityVerdict {
  commit: string;
  result: "ok" | "skipped" | "fail";
  reason: string;
}

const BOTS = ["dependabot[bot]", "github-actions[bot]", "renovate[bot]"];
const DEFAULT_RANGES = ["origin/main..HEAD", "HEAD~1..HEAD", "HEAD"];
const FORGE_MERGE = /^Merge [0-9a-f]{40,64} into [0-9a-f]{40,64}$/;

/** Whether an address is in the domain of the team's roles. */
export function isTeamAddress(email: string, env: Env): boolean {
  return email.toLowerCase().endsWith(`@${identityDomain(env).toLowerCase()}`);
}

function judge(commit: Commit, roles: string[], strict: boolean, env: Env): [IdentityVerdict["result"], string] {
  const { author, committer } = commit;
  const email = author.email.toLowerCase();
  if (commit.parents.length > 1 && FORGE_MERGE.test(commit.subject)) return ["skipped", "the forge's own merge"];
  if (BOTS.includes(author.name)) {
    const isGenuine = email.replace(/^\d+\+/, "") === `${author.name}@users.noreply.github.com`;
    return isGenuine ? ["ok", author.name] : ["fail", `${author.name} with an address that is not that bot's`];
  }
  if (!isTeamAddress(email, env)) return [strict ? "fail" : "skipped", `${author.name} is outside the team's domain`];
  const owners = roles.map((role) => commitIdentity(role, env)).filter((role) => role.email.toLowerCase() === email);
  if (owners.length === 0) return ["fail", `${author.email} is no role's address`];
  if (!owners.some(({ name }) => name === author.name)) {
    return ["fail", `${author.email} belongs to ${owners[0].name}, not ${author.name}`];
  }
  if (committer.name !== author.name || committer.email.toLowerCase() !== email) {
    return ["fail", `authored by ${author.name}, but the committer is ${committer.name} <${committer.email}>`];
  }
  const acting = actingRole(commit);
  if (acting === author.name) return ["ok", author.name];
  return ["fail", `authored by ${author.name}, but "Acting role:" ${acting ? `says ${acting}` : "is missing"}`];
}

async function chooseRange(git: Git, typed: string | undefined): Promise<string> {
  for (const range of typed === undefined ? DEFAULT_RANGES : [typed]) {
    if (await isRange(git, range)) return range;
  }
  const message = typed === undefined ? "there is no commit to audit" : `"${typed}" is not a range of commits`;
  throw new Refusal("bad-range", message, "Write it as: --range main..HEAD", EXIT.usage);
}

/** Checks that each commit of a range was authored and committed by the role that it says acted. */
export async function auditIdentities(
  git: Git,
  options: { range?: string; roles: string[]; strict: boolean },
): Promise<{ range: string; verdicts: IdentityVerdict[] }> {
  const range = await chooseRange(git, options.range);
  const verdicts: IdentityVerdict[] = [];
  for await (const commit of commitsIn(git, [range])) {
    const [result, reason] = judge(commit, options.roles, options.strict, git.env);
    verdicts.push({ commit: commit.id, result, reason });
  }
  return { range, verdicts };
}
