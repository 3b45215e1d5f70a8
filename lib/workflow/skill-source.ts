import { basename, dirname, resolve } from "pathe";
import { EXIT, Refusal } from "../engine/refusal.ts";
import { Git } from "../git/git.ts";
import { currentBranch } from "../git/repository.ts";
import { walk } from "../platform/file-tree.ts";
import { exists } from "../platform/files.ts";
import type { Host } from "../platform/host.ts";
import { skillOverride } from "./skill-bundle.ts";
import { EMBEDDED_SKILL } from "./skill-embedded.ts";

const TREES = ["roles", "references", "templates"];

/** A skill's files by their paths. */
export type SkillFiles = Map<string, Uint8Array<ArrayBuffer>>;

/** Where to take the skill from. With none of `source`, `repo` and `mirror`, it is the one in use. */
export interface SourceChoice {
  source?: string;
  repo?: string;
  mirror: boolean;
  remote: string;
  branch: string;
  /** Whether a checkout may be cloned, fetched and fast-forwarded. */
  fetch: boolean;
}

/** A skill, ready to be copied. */
export interface SkillSource {
  /** `null` for the embedded skill. */
  folder: string | null;
  files: SkillFiles;
  notes: string[];
}

function readFolder(source: string, notes: string[]): SkillSource {
  const folder = exists(`${source}/SKILL.md`) ? source : `${source}/skill`;
  const files: SkillFiles = new Map();
  // Links are not followed: a fetched repository could point one at any file of the user's.
  for (const top of ["SKILL.md", ...TREES]) {
    walk(folder, top, (path, { isFile }) => void (isFile && files.set(path, Deno.readFileSync(`${folder}/${path}`))));
  }
  if (files.has("SKILL.md")) return { folder, files, notes };
  const hint = "Name a folder that holds the skill, or leave out --source to use the built-in one.";
  throw new Refusal("no-skill", `${source} has no SKILL.md or skill/SKILL.md`, hint);
}

/** The skill that this program uses: `TEAMWORK_SKILL_DIR`, else the embedded one. */
function skillInUse(host: Host): SkillSource {
  const override = skillOverride(host);
  if (override) return readFolder(override, []);
  const files = new Map([...EMBEDDED_SKILL].map(([path, text]) => [path, new TextEncoder().encode(text)]));
  return { folder: null, files, notes: [] };
}

async function fastForward(git: Git, { remote, branch }: SourceChoice): Promise<string[]> {
  const skipped = (reason: string): string[] => [`fast-forward skipped: ${reason}`];
  if (await git.ask(["check-ref-format", `refs/heads/${branch}`]) === undefined) {
    throw new Refusal("bad-branch", `"${branch}" cannot name a branch`, "Correct --branch.", EXIT.usage);
  }
  if (await git.run(["status", "--porcelain", "--untracked-files=no"]) !== "") {
    return skipped(`${git.cwd} has uncommitted changes`);
  }
  if (await currentBranch(git) !== branch) return skipped(`${git.cwd} is not on ${branch}`);
  await git.run(["fetch", "--quiet", "--", remote, `refs/heads/${branch}`]);
  await git.run(["merge", "--quiet", "--ff-only", "--no-overwrite-ignore", "FETCH_HEAD"]);
  return [];
}

/** The mirror lies outside the skills folder, where the host would load it as a second skill. */
function mirrorFolder(destination: string): string {
  const parent = dirname(destination);
  return `${basename(parent) === "skills" ? dirname(parent) : parent}/.teamwork-source`;
}

async function readMirror(host: Host, folder: string, choice: SourceChoice): Promise<SkillSource> {
  const { repo, remote, branch, fetch } = choice;
  const git = new Git(folder, host.env);
  const url = repo && exists(resolve(host.cwd, repo)) ? resolve(host.cwd, repo) : repo;
  if (exists(`${folder}/.git`)) {
    if (url && url !== await git.ask(["config", "--get", `remote.${remote}.url`])) {
      throw new Refusal("other-mirror", `${folder} mirrors another repository`, "Remove it, or leave out --repo.");
    }
    return readFolder(folder, fetch ? await fastForward(git, choice) : []);
  }
  if (!url || !fetch) {
    throw new Refusal("no-mirror", `there is no mirror in ${folder}`, "Create it with: teamwork refresh --repo URL");
  }
  await new Git(host.cwd, host.env).run([
    "clone",
    "--quiet",
    `--origin=${remote}`,
    `--branch=${branch}`,
    "--",
    url,
    folder,
  ]);
  return readFolder(folder, []);
}

/** Reads the skill that is to be installed in `destination`, after updating it if it is a git checkout. */
export async function readSkillSource(host: Host, choice: SourceChoice, destination: string): Promise<SkillSource> {
  if (choice.mirror || choice.repo) return readMirror(host, mirrorFolder(destination), choice);
  const named = choice.source ?? host.env.TEAMWORK_SOURCE;
  if (!named) return skillInUse(host);
  const folder = resolve(host.cwd, named);
  const asItStands = readFolder(folder, []);
  if (!choice.fetch || !exists(`${folder}/.git`)) return asItStands;
  return readFolder(folder, await fastForward(new Git(folder, host.env), choice));
}
