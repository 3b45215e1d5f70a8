import type { CommitIdentity } from "../engine/commit-identity.ts";
import type { Git } from "../git/git.ts";
import { gitFields } from "../git/stream.ts";

/** What audits need of a commit. */
export interface Commit {
  id: string;
  parents: string[];
  author: CommitIdentity;
  committer: CommitIdentity;
  /** When it was committed, in seconds since 1970. */
  time: number;
  subject: string;
  message: string;
}

/** Whether git knows the revisions of a range. An option is never one. */
export async function isRange(git: Git, range: string): Promise<boolean> {
  return !range.startsWith("-") && await git.ask(["rev-list", "--max-count=1", range, "--"]) !== undefined;
}

/** The commits of a revision range, children before their parents. */
export async function* commitsIn(git: Git, revisions: readonly string[]): AsyncGenerator<Commit> {
  const format = "--format=%H%n%P%n%an%n%ae%n%cn%n%ce%n%ct%n%B";
  const options = ["-z", "--topo-order", "--no-show-signature", "--encoding=UTF-8", format, "--end-of-options"];
  for await (const entry of gitFields(git, ["log", ...options, ...revisions, "--"])) {
    const [id, parents, name, email, committerName, committerEmail, time, ...lines] = entry.split("\n");
    yield {
      id,
      parents: parents.split(" ").filter(Boolean),
      author: { name, email },
      committer: { name: committerName, email: committerEmail },
      time: Number(time),
      subject: lines[0] ?? "",
      message: lines.join("\n"),
    };
  }
}

/** The role that a commit's last `Acting role:` line names. */
export function actingRole({ message }: Commit): string | undefined {
  return message.split("\n").findLast((line) => line.startsWith("Acting role:"))?.slice("Acting role:".length).trim();
}
