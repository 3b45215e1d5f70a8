import type { Git } from "./git.ts";

/** The names of the repository's remotes. */
export async function remoteNames(git: Git): Promise<string[]> {
  return (await git.run(["remote"])).split("\n").filter(Boolean);
}

/** Pushes one commit to a remote's branch: never by force, and with no tag. */
export async function pushCommit(git: Git, remote: string, commit: string, branch: string): Promise<void> {
  await git.run(["push", "--quiet", "--no-follow-tags", "--", remote, `${commit}:refs/heads/${branch}`]);
}

/** A repository's address without the password or token in it. */
export function withoutCredentials(address: string): string {
  const url = URL.parse(address);
  if (!url?.host) return address;
  // Over SSH the user's name is no secret, and is needed. Over HTTP it may be the token itself.
  if (!url.protocol.includes("ssh")) url.username = "";
  url.password = url.search = "";
  return url.href;
}
