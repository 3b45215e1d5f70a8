import { dirname, normalize } from "pathe";
import type { Policy } from "../engine/policy.ts";
import { Refusal } from "../engine/refusal.ts";
import { gitAt } from "../git/configured.ts";
import type { Git } from "../git/git.ts";
import type { IsProvided } from "../git/worktree-rescue.ts";
import { submodulePaths } from "../git/worktree-submodules.ts";
import { isBelow, realPath, walk } from "../platform/file-tree.ts";
import { exists, unlessMissing } from "../platform/files.ts";
import { sha256 } from "../platform/sha256.ts";
import type { Team } from "../store/team.ts";
import { readNote } from "./pool-layout.ts";

const FOLDER = "folder";

/** The files that say what a project depends on. A change to any of them makes `setup` run again. */
const MANIFESTS = [
  "*.lock *.lockb *.lockfile *[-.]lock.* *shrinkwrap* deps.* dependencies.* *.patch .tool-versions .nvmrc",
  "package.json pnpm-workspace.yaml .npmrc .yarnrc* deno.json deno.jsonc bunfig.toml *.prisma",
  "*requirements*.txt requirements/* constraints*.txt pyproject.toml setup.py setup.cfg Pipfile environment.y*ml",
  "Cargo.toml go.mod go.sum go.work Gemfile *.gemspec composer.json mix.exs pubspec.yaml Package.swift Podfile",
  "pom.xml *.gradle *.gradle.kts *.versions.toml build.sbt *.csproj *.fsproj Directory.*.props *.cabal stack.yaml",
  "Makefile justfile CMakeLists.txt conanfile.* vcpkg.json flake.nix .gitmodules",
].join(" ").split(" ");

/** What tells whether a file has been changed. Package managers hard-link files, so its change time would not do. */
export function stampOf(info: Deno.FileInfo): string {
  return info.isDirectory ? FOLDER : `${info.size} ${info.mtime?.getTime()} ${info.mode}`;
}

/** The untracked files of the user's checkout that the policy's `copy` names. */
export async function filesToCopy(team: Team, { copy }: Policy): Promise<string[]> {
  if (copy.length === 0) return [];
  const globs = [...copy.map((glob) => `:(glob)${glob}`), ":(exclude).pi/Teamwork"];
  return onlyFiles(
    team,
    await gitAt(team.project, team.host.env).paths(["ls-files", "-z", "--others", "--", ...globs]),
  );
}

/** Those of these paths in the user's checkout that are files, or links to files. */
export function onlyFiles(team: Team, paths: readonly string[]): string[] {
  return paths.filter((path) => unlessMissing(() => Deno.statSync(`${team.project}/${path}`))?.isFile);
}

/** Copies files of the user's checkout into a worktree. What the commit has at such a path stays. */
export function copyFiles(team: Team, paths: readonly string[], worktree: string): void {
  for (const path of paths) {
    const target = `${worktree}/${path}`;
    let folder = dirname(target);
    while (!exists(folder)) folder = dirname(folder);
    if (!isBelow(worktree, `${realPath(folder)}/`)) {
      throw new Refusal("bad-copy", `a link in the commit leads ${path} out of the worktree`, "Remove that link.");
    }
    if (unlessMissing(() => Deno.lstatSync(target))) continue;
    Deno.mkdirSync(dirname(target), { recursive: true });
    Deno.copyFileSync(`${team.project}/${path}`, target);
  }
}

/** A hash of all that `copy` and `setup` depend on: the copied files, the command, the manifests and files it names. */
export async function provisionInputs(team: Team, git: Git, { setup }: Policy, copied: string[]): Promise<string> {
  const stamps = copied.map((path) => [path, stampOf(Deno.statSync(`${team.project}/${path}`))]);
  if (!setup) return sha256(JSON.stringify(stamps));
  const named = wordsOf(setup).filter((word) => unlessMissing(() => Deno.lstatSync(`${git.cwd}/${word}`))?.isFile);
  const paths = [...MANIFESTS.map((glob) => `:(glob)**/${glob}`), ...named.map((path) => `:(literal)${path}`)];
  const manifests = await git.run(["ls-files", "--stage", "--recurse-submodules", "--", ...paths]);
  return sha256(JSON.stringify([stamps, setup, manifests]));
}

/** The words of a command line that could be paths inside the folder in which it runs. */
export function wordsOf(command: string): string[] {
  return command.split(/[\s"'`;&|<>()=]+/).map((word) => normalize(word))
    .filter((word) => word.length < 256 && !/^(\/|\.\.|[a-z]:)/i.test(word));
}

/** Visits every file and folder of a worktree that git does not track, ignored or not, in submodules too. */
export async function walkUntracked(git: Git, visit: Parameters<typeof walk>[2]): Promise<void> {
  for (const folder of ["", ...(await submodulePaths(git)).map((path) => `${path}/`)]) {
    const inner = folder === "" ? git : gitAt(`${git.cwd}/${folder.slice(0, -1)}`, git.env);
    for (const path of await inner.paths(["ls-files", "-z", "--others", "--directory"])) {
      const whole = folder + path.replace(/\/$/, "");
      // Throws on a name that is not UTF-8, which would otherwise be passed over unseen.
      Deno.lstatSync(`${git.cwd}/${whole}`);
      walk(git.cwd, whole, visit);
    }
  }
}

/**
 * Tells what `copy` and `setup` put into a worktree from someone's work. A file that `setup` made becomes work once
 * it is edited. A copy never does, since it may hold secrets.
 */
export function providedIn(worktree: string): IsProvided {
  const { files = {}, copied = [] } = readNote(worktree, "provisions") ?? {};
  const copies = new Set(copied);
  return (listed) => {
    const path = listed.replace(/\/$/, "");
    if (!Object.hasOwn(files, path)) return false;
    const info = unlessMissing(() => Deno.lstatSync(`${worktree}/${path}`));
    return !info || copies.has(path) || stampOf(info) === files[path];
  };
}
