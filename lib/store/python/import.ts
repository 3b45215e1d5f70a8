import { SYSTEM } from "../../engine/actor.ts";
import { setPolicy } from "../../engine/policy.ts";
import { EXIT, Refusal } from "../../engine/refusal.ts";
import { type Draft, put } from "../../engine/state.ts";
import { TASKS } from "../../engine/task.ts";
import { FORMAT, NEW_TEAM, TEAM, TEAM_ID } from "../../engine/team.ts";
import { plural } from "../../engine/text.ts";
import { Git } from "../../git/git.ts";
import { currentBranch } from "../../git/repository.ts";
import { exists, unlessMissing } from "../../platform/files.ts";
import { damageHint } from "../catch-up.ts";
import { partedCopy } from "../kept-ledger.ts";
import { createTeamFolder, gitFolder, type TeamPaths } from "../layout.ts";
import { type Damage, INHERITED_DAMAGE } from "../ledger-scan.ts";
import { appendDespiteDamage } from "../ledger-surgery.ts";
import type { Store } from "../store.ts";
import { isView } from "../views/refresh.ts";
import { REVIEWS_VIEW } from "../views/reviews.ts";
import { TASK_CODEC } from "../views/tasks.ts";
import { importCriteria, importTestPlan, importTests } from "./acceptance.ts";
import { importArchive } from "./archive.ts";
import { importDecisions, importDisputes, importRedLines, importSkills } from "./governance.ts";
import { importMemory } from "./memory.ts";
import { importRoster } from "./roster.ts";
import { sourcesIn } from "./source.ts";
import { importPullRequests, importTasks } from "./tasks.ts";
import { keepOriginals, readWorkspace, type Workspace } from "./workspace.ts";

// Each step may refer to what the earlier ones recorded.
const STEPS = [
  importRoster,
  importPullRequests,
  importTasks,
  importArchive,
  importMemory,
  importCriteria,
  importTests,
  importTestPlan,
  importDisputes,
  importRedLines,
  importDecisions,
  importSkills,
];

/** The Python tool itself takes an older lock for abandoned. */
const PYTHON_LOCK_MS = 300_000;

function refuseWhileInUse({ host, paths }: Store): void {
  const folder = `${paths.runtime}/Locks`;
  for (const { name } of unlessMissing(() => [...Deno.readDirSync(folder)]) ?? []) {
    const taken = name.endsWith(".lock") && unlessMissing(() => Deno.statSync(`${folder}/${name}`).mtime);
    if (!taken || Math.abs(host.now().getTime() - taken.getTime()) > PYTHON_LOCK_MS) continue;
    const hint = `Stop it first. If it is not running, delete ${folder}/${name}`;
    throw new Refusal("lock-timeout", "the Python tool is writing to this workspace", hint, EXIT.lockTimeout);
  }
}

/** The Python tool stores no base, and leaves the checkout on a task's branch while that is worked on. */
async function findBase(git: Git, { files, branches }: Workspace): Promise<string> {
  const records = [...files].flatMap(([file, text]) => [
    ...file.endsWith("/TaskQueue.md") ? sourcesIn(file, text, TASK_CODEC.grammar) : [],
    ...file === REVIEWS_VIEW.file ? sourcesIn(file, text, REVIEWS_VIEW.codec.grammar) : [],
  ]);
  const taskBranches = new Set(records.map((source) => source.text("branch")));
  const bases = [...Map.groupBy(records, (source) => source.text("base"))]
    .sort(([, one], [, other]) => other.length - one.length).map(([base]) => base);
  const current = await currentBranch(git);
  for (const name of [...bases, current, "main", "master"]) {
    if (name && !taskBranches.has(name) && branches.has(name)) return name;
  }
  return current ?? "main";
}

function recordTeam(draft: Draft, { name, project }: TeamPaths, base: string | null, damage: Damage[]): void {
  const docs = exists(`${project}/docs/Team`);
  const team = { ...NEW_TEAM, name, format: FORMAT, created: draft.now, git: base !== null, docs };
  draft.record(
    { action: "import.team", target: name, detail: `after ${plural(draft.head.n, "record")} of the Python tool` },
    put(TEAM, TEAM_ID, team),
    // Our records are about to replace the head file, which is all that shows a truncation.
    ...damage.map((found) => put(INHERITED_DAMAGE, found.id, { ...found, affectsState: false })),
  );
  setPolicy(draft, { base });
}

/**
 * Takes over a workspace of the Python tool in one command, which continues its chain. The caller holds the team's
 * lock, and has found no whole command of ours in the ledger.
 */
export async function importWorkspace(store: Store): Promise<void> {
  const { paths, notify } = store;
  const found = readWorkspace(paths);
  const texts = [...found.files.values()];
  // Views are abridged: where they or a kept ledger remain, it is our own ledger that was lost.
  if (texts.length === 0 || texts.some(isView) || (partedCopy(paths) && !exists(paths.ledger))) return;
  refuseWhileInUse(store);
  const git = gitFolder(paths.project) ? new Git(paths.project, store.host.env) : undefined;
  const branches = await git?.run(["for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads"]);
  const workspace = { ...found, branches: new Set(branches?.split("\n")) };
  const base = git ? await findBase(git, workspace) : null;
  createTeamFolder(paths);
  const chain = ["Ledger.jsonl", "Runtime/LedgerHead.json"].filter((file) => exists(`${paths.folder}/${file}`));
  keepOriginals(paths, [...workspace.files.keys(), ...chain]);
  const { tasks, damage } = await appendDespiteDamage(store, SYSTEM, (draft, { damage }) => {
    recordTeam(draft, paths, base, damage);
    for (const step of STEPS) step(draft, workspace);
    return { tasks: draft.count(TASKS), damage };
  });
  notify(`imported team ${paths.name} with ${plural(tasks, "task")}; its original files are in ${paths.originals}`);
  if (damage.length > 0) notify(`its ledger arrived broken: ${damage[0].problem}. ${damageHint(paths)}`);
}
