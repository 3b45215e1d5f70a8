import { resolve } from "pathe";
import { refuseLaunched } from "../../engine/actor.ts";
import { devicePoolOf } from "../../engine/device-pool.ts";
import { freeId } from "../../engine/free-id.ts";
import type { HarnessChoice } from "../../engine/harness-choice.ts";
import { MODES } from "../../engine/mode.ts";
import { policyOf } from "../../engine/policy.ts";
import { EXIT, Refusal } from "../../engine/refusal.ts";
import { AGENTS, enrol, findAgent, TEAMMATE_ROLE, validAgentName } from "../../engine/roster.ts";
import type { Draft, State } from "../../engine/state.ts";
import { addTask } from "../../engine/task-add.ts";
import { type Task, TASKS } from "../../engine/task.ts";
import { collapse, cut, sample } from "../../engine/text.ts";
import { createBranch } from "../../git/branches.ts";
import { requireBranch } from "../../git/repository.ts";
import { harnessesOnPath } from "../../harness/catalog.ts";
import { requireDevice } from "../../harness/devices/registry.ts";
import type { Team } from "../../store/team.ts";
import { poolDevice } from "../../supervisor/readiness.ts";
import { supervisorProcess } from "../../supervisor/supervisor-file.ts";
import { userSettings } from "../../supervisor/user-settings.ts";
import { requireFolder } from "../../workflow/set-up.ts";
import { gitOf } from "../../workflow/team-git.ts";
import { defineCommand, usageError } from "../_core/command.ts";
import { choice, type Input, list, optional, text, withDefault } from "../_core/fields.ts";
import { chooseHarness, HARNESS_FIELDS } from "../_shared/choose-harness.ts";
import { briefContract } from "./_brief.ts";
import { guardRoster } from "./_roster-guard.ts";
import { openNamed, TEAM_FIELD, workplaceOf } from "./_team.ts";

const TITLE_CHARACTERS = 100;

const input = {
  team: TEAM_FIELD,
  harness: text("HARNESS or HARNESS@VERSION"),
  brief: text("Its task: the mission, what it owns and must not touch, and what success is"),
  name: optional(text("Its name; by default, the harness's")),
  after: optional(list("The teammates that must finish first; it is given their results")),
  mode: withDefault(choice(MODES, "What it may do; plan is read-only"), "plan"),
  worktree: optional(text("Work in a worktree of its own, on the branch agents/NAME")),
  cwd: optional(text("Work in this folder")),
  check: optional(text("A command that its work must pass")),
  owns: optional(list("Globs of the only paths that its branch may change")),
  ...HARNESS_FIELDS,
  remoteCwd: optional(text("Refused: use --worktree or --cwd")),
};

type Request = Input<typeof input>;
type Place = Pick<Task, "checkout" | "cwd" | "branch" | "base">;

/** Creates the teammate's branch, so that no other team takes its name. */
async function reserveBranch(team: Team, worktree: string): Promise<Place> {
  const wanted = `agents/${validAgentName(worktree)}`;
  const [{ base }, tasks] = await team.read((state) =>
    [policyOf(state), state.pick(TASKS, ["branch", "key"])] as const
  );
  if (base === null) {
    throw new Refusal("no-repository", "a worktree needs git", "Give the team git with: teamwork repo");
  }
  const holder = tasks.find(({ branch, key }) => branch === wanted && key !== null);
  if (holder) throw new Refusal("worktree-taken", `${holder.key} has the worktree ${worktree}`, "Choose another name.");
  const git = gitOf(team);
  return {
    checkout: "worktree",
    cwd: null,
    base,
    branch: await createBranch(git, wanted, await requireBranch(git, base)),
  };
}

async function placeFor(team: Team, { worktree, cwd, mode }: Request, name: string): Promise<Place> {
  const usual = await team.read(workplaceOf);
  if (worktree !== undefined && (cwd !== undefined || usual?.checkout)) {
    throw usageError("teams add", `--worktree cannot be combined with ${cwd ? "--cwd" : "the team's --use-worktree"}`);
  }
  const isIsolated = worktree !== undefined || (usual?.worktrees && mode !== "plan" && cwd === undefined);
  if (isIsolated) return reserveBranch(team, worktree ?? name);
  const { host } = team;
  const folder = cwd === undefined ? usual?.checkout ?? null : requireFolder(host, { project: resolve(host.cwd, cwd) });
  return { checkout: mode === "plan" ? "none" : "shared", cwd: folder, branch: null, base: null };
}

/** The new name must be free, and each of `after` must be a teammate or a task. */
function refuseBadNames(state: State, name: string, after: readonly string[] = []): void {
  if (findAgent(state, name)) {
    throw new Refusal("name-taken", `this team has a teammate named ${name} already`, "Choose another --name.");
  }
  const unknown = after.find((typed) =>
    !/[:@]|^T-\d+$/i.test(typed) && !findAgent(state, typed) && !state.count(TASKS, { key: typed })
  );
  if (unknown === undefined) return;
  const names = state.list(AGENTS).map((agent) => agent.name);
  const hint = `${
    names.length > 0 ? `The team has ${sample(names)}. ` : ""
  }Add a teammate before those that wait for it.`;
  throw new Refusal("unknown-dependency", `--after names "${unknown}", who is not in this team`, hint);
}

function addTeammate(draft: Draft, name: string, harness: HarnessChoice, place: Place, request: Request): Task {
  const { brief, after = [], check, owns } = request;
  refuseLaunched(draft.actor, "add a teammate");
  refuseBadNames(draft, name, after);
  const deps = after.map((typed) => findAgent(draft, typed)?.name ?? typed);
  const { role } = enrol(draft, name, { role: TEAMMATE_ROLE, harness, prompt: briefContract(harness.mode) });
  const title = cut(collapse(brief.trim().split("\n")[0]), TITLE_CHARACTERS);
  const body = title === brief.trim() ? "" : brief;
  const terms = { review: false, land: false, check, owns };
  return addTask(draft, { role, key: name, claimedBy: name, title, body, deps, ...place, ...terms });
}

export default defineCommand({
  summary: "Add a teammate with its task",
  details: "It waits for teams start, unless the team is running. Where several harnesses are installed, a third " +
    'teammate on the same one needs a line "single-harness: REASON" in its brief.',
  examples: [
    'teamwork teams add my-feature claude "Audit the session handling" --name audit',
    'teamwork teams add my-feature codex "Build the login UI" --name ui --mode edit --worktree ui --after audit',
  ],
  args: ["team", "harness", "brief"],
  input,
  async run(request, context) {
    if (request.remoteCwd !== undefined) {
      const hint = "Use --worktree NAME for a folder of its own, or --cwd DIR for a shared one.";
      throw new Refusal("no-remote-cwd", "teams add has no --remote-cwd", hint, EXIT.usage);
    }
    const team = await openNamed(context, request.team);
    const { env } = team.host;
    if (request.device) requireDevice(env, request.device);
    // In a pool the harness is looked for on the device that is chosen at launch.
    const anyDevice = request.device ?? poolDevice(await team.read(devicePoolOf), env);
    const { device: _, ...chosen } = chooseHarness(request.harness, { ...request, device: anyDevice }, env);
    const harness = request.device ? { ...chosen, device: request.device } : chosen;
    userSettings(env, harness);
    const name = validAgentName(request.name ?? await team.read((state) => freeId(state, AGENTS, harness.harness)));
    const installed = harnessesOnPath(env).map((found) => found.name);
    await team.read((state) => refuseBadNames(state, name, request.after));
    const place = await placeFor(team, request, name);
    const task = await team.write(team.identity(), (draft) => {
      guardRoster(draft, harness.harness, request.brief, installed);
      return addTeammate(draft, name, harness, place, request);
    }).catch(async (error) => {
      if (place.branch) await gitOf(team).attempt(["branch", "-D", place.branch]);
      throw error;
    });
    const isRunning = !!supervisorProcess(team);
    return { team: team.name, name, ...harness, task: task.ref, branch: task.branch, cwd: task.cwd, isRunning };
  },
  text: ({ team, name, harness, mode, branch, isRunning }) => [
    `Added ${name} to ${team}: ${harness} in mode ${mode}${branch ? `, on the branch ${branch}` : ""}.`,
    isRunning ? "It starts as soon as it is ready." : `Launch the team with: teamwork teams start ${team} --watch`,
  ],
});
