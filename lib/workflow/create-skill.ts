import { resolve } from "pathe";
import { type Identity, refuseLaunched } from "../engine/actor.ts";
import { policyOf } from "../engine/policy.ts";
import { EXIT, messageOf, Refusal } from "../engine/refusal.ts";
import { type NewSkill, proposeSkill, registerSkill } from "../engine/team-skill-steps.ts";
import type { TeamSkill } from "../engine/team-skill.ts";
import { currentBranch, repositoryRoot } from "../git/repository.ts";
import { exists, replaceFile } from "../platform/files.ts";
import type { Team } from "../store/team.ts";
import { callersGit } from "./fingerprint.ts";
import { gitOf } from "./team-git.ts";

const OUTLINE = `## Steps

1. List the steps in order, each with its command.

## Evidence

Say what shows that it worked.

## Limits

Say when not to use it.`;

/** How the skill's file is written. */
export interface SkillFile {
  body?: string;
  bodyFile?: string;
  /** Replace a file that is already there. */
  overwrite: boolean;
  allowBase: boolean;
}

function readBody(path: string): string {
  try {
    return new TextDecoder().decode(Deno.readFileSync(path));
  } catch (error) {
    throw new Refusal("unreadable-file", `cannot read ${path}: ${messageOf(error)}`, "Correct --body-file.");
  }
}

function skillText({ key, description }: TeamSkill, body: string): string {
  // A JSON string is a YAML string, so no description can add a field to the front matter.
  const frontMatter = `name: ${/^\d|^(true|false|null)$/.test(key) ? `"${key}"` : key}\n` +
    `description: ${JSON.stringify(description)}`;
  return `---\n${frontMatter}\n---\n\n${body.trim() || `# ${key}\n\n${OUTLINE}`}\n`;
}

/** Writes a skill's file and registers it. Needs permission to write in the checkout and to run git. */
export async function createSkill(
  team: Team,
  who: Identity,
  input: NewSkill,
  { body = "", bodyFile, overwrite, allowBase }: SkillFile,
): Promise<{ skill: TeamSkill; file: string }> {
  const { proposed, base } = await team.write(who, (draft) => {
    if (overwrite || allowBase) refuseLaunched(draft.actor, "use --force or --allow-main");
    return { proposed: proposeSkill(draft, input), base: policyOf(draft).base };
  });
  const text = skillText(proposed, bodyFile === undefined ? body : readBody(resolve(team.host.cwd, bodyFile)));
  // In a task's worktree, the file lands with that task's branch.
  const checkout = base === null ? team.project : await repositoryRoot(callersGit(team)) ?? team.project;
  const file = `${checkout}/${proposed.path}`;
  if (exists(file) && !overwrite) throw new Refusal("file-exists", `${file} exists`, "Replace it with --force.");
  if (base !== null && !allowBase && await currentBranch(gitOf(team, checkout)) === base) {
    const hint = "Create it on a task's branch (teamwork branch start), or add --allow-main.";
    throw new Refusal("on-base", `a skill written on ${base} would skip review`, hint, EXIT.gate);
  }
  replaceFile(file, text);
  return { skill: await team.write(who, (draft) => registerSkill(draft, input)), file };
}
