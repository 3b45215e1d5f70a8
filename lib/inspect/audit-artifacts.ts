import { createHash } from "node:crypto";
import { resolve } from "pathe";
import { hashFile } from "../checks/artifacts.ts";
import { sample } from "../engine/text.ts";
import type { Git } from "../git/git.ts";
import { unlessMissing } from "../platform/files.ts";
import type { Exhibit } from "./claims.ts";
import { type AuditFinding, finding } from "./finding.ts";
import { gitFields, type ObjectReader, readObjects } from "../git/stream.ts";
import { history } from "./privacy-sources.ts";

/** The hash of every committed version of those files that have no uncommitted change. */
async function committedHashes(git: Git, paths: Set<string>): Promise<Map<string, string[]>> {
  const hashes = new Map([...paths].map((path) => [path, [] as string[]]));
  const status = ["--no-optional-locks", "status", "--porcelain", "-z", "--no-renames", "--untracked-files=no"];
  for await (const entry of gitFields(git, status)) hashes.delete(entry.slice(3));
  async function* versions(): AsyncGenerator<ObjectReader> {
    for await (const { path, id } of history(git)) {
      if (!hashes.has(path)) continue;
      const hash = createHash("sha256");
      yield { id: id!, write: (bytes) => hash.update(bytes), end: () => hashes.get(path)!.push(hash.digest("hex")) };
    }
  }
  await readObjects(git, versions());
  return hashes;
}

/** Hashes every artifact and check output again. One that later commits changed is intact while git has that version. */
export async function auditArtifacts(
  project: string,
  git: Git | undefined,
  exhibits: readonly Exhibit[],
): Promise<AuditFinding[]> {
  // The Python tool recorded only the first 16 digits of a hash.
  const unlike = (hashes: string[]) => ({ sha256 }: Exhibit): boolean =>
    !hashes.some((hash) => hash.startsWith(sha256));
  const suspects: { path: string; now: string | undefined; claims: Exhibit[] }[] = [];
  for (const [path, all] of Map.groupBy(exhibits, (exhibit) => exhibit.path)) {
    const file = resolve(project, path);
    const now = unlessMissing(() => Deno.statSync(file))?.isFile ? (await hashFile(file)).sha256 : undefined;
    const claims = all.filter(unlike(now ? [now] : []));
    if (claims.length > 0) suspects.push({ path, now, claims });
  }
  const committed = git && suspects.length > 0 && await committedHashes(git, new Set(suspects.map(({ path }) => path)));
  return suspects.flatMap(({ path, now, claims }) => {
    const broken = claims.filter(unlike(committed && committed.get(path) || []));
    const subjects = sample([...new Set(broken.map(({ subject }) => subject))], 4);
    const change = now ? `changed to ${now.slice(0, 12)}` : "gone";
    return broken.length > 0 ? finding("artifact", path, `${change} since it was recorded for ${subjects}`) : [];
  });
}
