import { basename, dirname } from "pathe";
import { poolOf } from "../checks/pool-layout.ts";
import { ownWorktrees, removeWorktree } from "../checks/worktree-remove.ts";
import { slug } from "../engine/names.ts";
import { policyOf } from "../engine/policy.ts";
import { TASKS } from "../engine/task.ts";
import { teamRecord } from "../engine/team.ts";
import { readBranches } from "../git/branches.ts";
import { isAncestor } from "../git/revisions.ts";
import { pathInside } from "../platform/file-tree.ts";
import { exists, replaceFile, unlessMissing } from "../platform/files.ts";
import { stateFolder } from "../platform/user-folders.ts";
import { gitFolder, workspaceFolder } from "../store/layout.ts";
import type { Team } from "../store/team.ts";
import { withoutBlock } from "./managed-block.ts";
import { DOCS, ownDocs } from "./team-docs.ts";
import { gitOf } from "./team-git.ts";

/** What leaving a project did, or would do. */
export interface Departure {
  removed: string[];
  /** The refs that hold unlanded work. */
  rescued: string[];
  /** What stays, and why. */
  kept: { what: string; why: string }[];
  /** Where the teams' records went; `null` if a worktree that could not be removed keeps them in place. */
  records: string | null;
}

const RESCUE = "refs/teamwork/rescue/";

function removeEmptyFolders(folder: string, top: string): void {
  for (; folder !== top && unlessMissing(() => Deno.readDirSync(folder).next().done); folder = dirname(folder)) {
    Deno.removeSync(folder);
  }
}

class Leaver {
  readonly departure: Departure = { removed: [], rescued: [], kept: [], records: null };

  constructor(readonly dryRun: boolean) {}

  async worktrees(team: Team): Promise<void> {
    for (const { path } of await ownWorktrees(team)) {
      const terms = { force: true, dryRun: this.dryRun, commits: "unreachable" } as const;
      const { kept } = await removeWorktree(team, path, terms);
      if (kept) this.departure.kept.push({ what: path, why: kept });
      else this.departure.removed.push(path);
    }
  }

  async branches(team: Team): Promise<void> {
    const git = gitOf(team);
    const [base, tasks] = await team.read((state) => [policyOf(state).base, state.list(TASKS)] as const);
    const existing = await readBranches(git);
    for (const branch of new Set(tasks.flatMap((task) => task.branch ?? []))) {
      if (!existing.has(branch) || branch === base) continue;
      const ref = `refs/heads/${branch}`;
      if (!await isAncestor(git, ref, `refs/heads/${base}`)) {
        const rescue = `${RESCUE}${slug(branch, 80)}-${await git.run(["rev-parse", "--short", ref])}`;
        if (this.dryRun) this.departure.rescued.push(rescue);
        else await git.run(["update-ref", rescue, ref]);
      }
      const isDeleted = this.dryRun || (await git.attempt(["branch", "-D", branch])).code === 0;
      if (isDeleted) this.departure.removed.push(`branch ${branch}`);
      else this.departure.kept.push({ what: `branch ${branch}`, why: "it is checked out" });
    }
  }

  async refs(team: Team): Promise<void> {
    const git = gitOf(team);
    const refs = (await git.run(["for-each-ref", "--format=%(refname)", "refs/teamwork/"])).split("\n").filter(Boolean);
    this.departure.rescued.push(...refs.filter((ref) => ref.startsWith(RESCUE)));
    const stdin = refs.filter((ref) => !ref.startsWith(RESCUE)).map((ref) => `delete ${ref}\n`).join("");
    if (!this.dryRun) await git.run(["update-ref", "--stdin"], { stdin });
  }

  /** A document that was committed or written in is the project's by now. */
  async documents(team: Team): Promise<void> {
    const { project } = team;
    for (const path of (await ownDocs(team)).filter((path) => path.startsWith(DOCS))) this.remove(`${project}/${path}`);
    if (!this.dryRun) removeEmptyFolders(`${project}/${DOCS}`, project);
    const inside = pathInside(project, "AGENTS.md");
    const text = inside && unlessMissing(() => Deno.readTextFileSync(`${project}/${inside}`));
    if (!text || withoutBlock(text) === text) return;
    if (withoutBlock(text) === "" && inside === "AGENTS.md") return this.remove(`${project}/AGENTS.md`);
    this.departure.removed.push("our block of AGENTS.md");
    if (!this.dryRun) {
      replaceFile(`${project}/${inside}`, withoutBlock(text), Deno.statSync(`${project}/${inside}`).mode!);
    }
  }

  /** The ledgers and what agents wrote are moved away, not destroyed. */
  async records({ project, host }: Team): Promise<void> {
    const workspace = workspaceFolder(project);
    const records = `${stateFolder(host.env)}/uninstalled/${slug(basename(project))}-${host.now().getTime()}`;
    this.departure.records = records;
    if (!this.dryRun) {
      Deno.mkdirSync(records, { recursive: true, mode: 0o700 });
      (await import("node:fs")).cpSync(workspace, records, { recursive: true, verbatimSymlinks: true });
    }
    this.remove(workspace);
    if (!this.dryRun) removeEmptyFolders(dirname(workspace), project);
  }

  remove(path: string): void {
    if (!exists(path)) return;
    this.departure.removed.push(path);
    if (!this.dryRun) Deno.removeSync(path, { recursive: true });
  }
}

/** Removes what Teamwork made in a project whose teams have been stopped, and loses no work. */
export async function leaveProject(teams: readonly Team[], dryRun: boolean): Promise<Departure> {
  const leaver = new Leaver(dryRun);
  const records = await Promise.all(teams.map((team) => team.read(teamRecord)));
  const withGit = teams.filter((_, index) => records[index].git);
  const [any] = withGit;
  if (any) await leaver.worktrees(any);
  if (leaver.departure.kept.length > 0) return leaver.departure;
  for (const team of withGit) await leaver.branches(team);
  const documented = teams.find((_, index) => records[index].docs);
  if (documented) await leaver.documents(documented);
  if (any) await leaver.refs(any);
  await leaver.records(teams[0]);
  if (any) {
    for (const path of [(await poolOf(any)).folder, `${gitFolder(any.project)}/teamwork`]) {
      leaver.remove(path);
    }
  }
  return leaver.departure;
}
