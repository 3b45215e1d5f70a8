import { bounded } from "../engine/bounds.ts";
import { commitIdentity } from "../engine/commit-identity.ts";
import { EXIT, Refusal } from "../engine/refusal.ts";
import { BUILT_IN_ROLES, builtInRole } from "../engine/roles.ts";
import { roleOf, ROLES } from "../engine/roster.ts";
import { plural, sample } from "../engine/text.ts";
import { requireRepository } from "../inspect/checkout.ts";
import { auditIdentities } from "../inspect/identity-audit.ts";
import { findProject, startFolder } from "../store/locate.ts";
import { type Context, defineCommand, usageError } from "./_core/command.ts";
import { flag, limit, optional, text } from "./_core/fields.ts";
import { omittedNote, paintState } from "./_core/lines.ts";

/** The built-in roles and the team's own, or the one that `name` stands for. A CI checkout has no team. */
async function knownRoles(context: Context, name: string | undefined): Promise<string[]> {
  const team = findProject(startFolder(context.host, context.selection)) ? await context.team() : undefined;
  const own = await team?.read((state) => state.list(ROLES).map((role) => role.name)) ?? [];
  const roles = [...new Set([...BUILT_IN_ROLES.keys(), ...own])];
  if (name === undefined) return roles;
  const role = await team?.read((state) => roleOf(state, name)) ?? builtInRole(name);
  if (role && roles.includes(role)) return [role];
  throw new Refusal("unknown-role", `there is no role "${name}"`, `The roles are: ${sample(roles, 24)}.`);
}

export default defineCommand({
  summary: "Show the roles' commit identities, or audit commits against them",
  details: "--audit exits 1 if a commit's author, committer and Acting role line disagree. " +
    "Its range is origin/main..HEAD, else HEAD~1..HEAD, else HEAD.",
  examples: ["teamwork identity --role developer", "teamwork identity --audit --range main..HEAD"],
  input: {
    role: optional(text("Show only this role's identity")),
    audit: flag("Check the commits of a range"),
    range: optional(text("The commits to audit, as A..B")),
    strictAuthors: flag("Fail an author outside the team's domain, who is otherwise skipped"),
    limit: limit(50),
  },
  async run({ role, audit, range, strictAuthors: strict, limit }, context) {
    const { host, selection } = context;
    if (!audit) {
      if (range !== undefined || strict) throw usageError("identity", "--range and --strict-authors need --audit");
      const roles = await knownRoles(context, role);
      return { identities: roles.map((role) => ({ role, ...commitIdentity(role, host.env) })) };
    }
    const git = await requireRepository(host, selection.project);
    const audited = await auditIdentities(git, { range, strict, roles: await knownRoles(context, undefined) });
    const { ok = [], fail = [], skipped = [] } = Object.groupBy(audited.verdicts, (verdict) => verdict.result);
    const [commits, omitted] = bounded([...fail, ...skipped], limit);
    const counts = { ok: ok.length, failed: fail.length, skipped: skipped.length };
    return { range: audited.range, ...counts, commits, omitted };
  },
  text(result) {
    if (!("range" in result)) return result.identities.map(({ name, email }) => `${name} <${email}>`);
    const { range, ok, failed, skipped, commits, omitted } = result;
    return [
      ...commits.map(({ commit, result, reason }) => [commit.slice(0, 7), paintState(result), reason]),
      omittedNote(omitted),
      `${plural(ok + failed + skipped, "commit")} in ${range}: ${ok} ok, ${skipped} skipped, ${failed} failed`,
    ];
  },
  exitCode: (result) => "range" in result && result.failed > 0 ? EXIT.error : EXIT.ok,
});
