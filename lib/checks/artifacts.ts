import { isAbsolute, relative, resolve } from "pathe";
import type { Artifact } from "../engine/evidence.ts";
import { Refusal } from "../engine/refusal.ts";
import { realPath } from "../platform/file-tree.ts";
import { unlessMissing } from "../platform/files.ts";
import { findProject } from "../store/locate.ts";
import type { Team } from "../store/team.ts";

/** The SHA-256 and size of a file of any length. */
export async function hashFile(path: string): Promise<Omit<Artifact, "path">> {
  const { createHash } = await import("node:crypto");
  const hash = createHash("sha256");
  let bytes = 0;
  for await (const chunk of (await Deno.open(path)).readable) {
    hash.update(chunk);
    bytes += chunk.length;
  }
  return { sha256: hash.digest("hex"), bytes };
}

/** The folder that typed paths and revisions are relative to: the current one, if it is the project's or a worktree's. */
export function callersFolder({ host, project }: Team): string {
  return findProject(realPath(host.cwd)) === project ? host.cwd : project;
}

async function hashArtifact(team: Team, typed: string): Promise<Artifact> {
  const real = unlessMissing(() => realPath(resolve(callersFolder(team), typed)));
  if (!real || !Deno.statSync(real).isFile) {
    throw new Refusal("bad-artifact", `the artifact ${typed} is not a file`, "Name a file inside the project.");
  }
  const path = relative(team.project, real);
  if (path.startsWith("../") || isAbsolute(path)) {
    const hint = `Copy it into the project, for example to ${team.paths.folder}/Artifacts.`;
    throw new Refusal("bad-artifact", `the artifact ${typed} is outside the project`, hint);
  }
  return { path, ...await hashFile(real) };
}

/** Hashes the files that `--artifact` names. Each must be inside the project once links are followed. */
export function hashArtifacts(team: Team, paths: readonly string[] = []): Promise<Artifact[]> {
  return Promise.all([...new Set(paths)].map((path) => hashArtifact(team, path)));
}
