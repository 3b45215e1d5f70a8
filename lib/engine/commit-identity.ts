import { roleTitle } from "./roles.ts";

/** The name and address on a commit. */
export interface CommitIdentity {
  name: string;
  email: string;
}

type Variables = Readonly<Record<string, string>>;

/** The domain of the roles' addresses, which `TEAMWORK_IDENTITY_DOMAIN` overrides. */
export function identityDomain(env: Variables): string {
  return env.TEAMWORK_IDENTITY_DOMAIN || "agents.nidvue.com";
}

/** Who a role's commits are by. Every agent of the role shares it. */
export function commitIdentity(role: string, env: Variables): CommitIdentity {
  return { name: roleTitle(role), email: `${role.replaceAll("-", "")}@${identityDomain(env)}` };
}

/** The variables that make git author and commit as this identity. */
export function identityVariables({ name, email }: CommitIdentity): Variables {
  return { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email };
}
