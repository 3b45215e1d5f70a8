import { resolve } from "pathe";
import { refuseLaunched } from "../../engine/actor.ts";
import { Refusal } from "../../engine/refusal.ts";
import { AGENTS, validAgentName } from "../../engine/roster.ts";
import { RUNS } from "../../engine/run.ts";
import { type Draft, patch, put, remove } from "../../engine/state.ts";
import { validKey } from "../../engine/task-add.ts";
import { TASKS } from "../../engine/task.ts";
import { TEAM, TEAM_ID } from "../../engine/team.ts";
import { requireLine } from "../../engine/text.ts";
import { Git } from "../../git/git.ts";
import { repositoryRoot } from "../../git/repository.ts";
import { findExecutable } from "../../platform/executable.ts";
import type { Host } from "../../platform/host.ts";
import { findProject, type Selection } from "../../store/locate.ts";
import { requireFolder, setUpTeam } from "../../workflow/set-up.ts";
import { defineCommand, usageError } from "../_core/command.ts";
import { choice, flag, list, optional, text, withDefault } from "../_core/fields.ts";
import { FLOW, type Flow, FLOW_ID, FLOW_MODES, flowInput } from "./_flow.ts";
import { hanging } from "./_show.ts";
import { addStage, refuseGated, STAGE_AGENTS } from "./_stage.ts";

const USUAL_PIPELINE = ["code-agent", "test-agent", "docs-agent", "monitor-bot"];

/** A flow needs no git, but inside a repository it belongs at the root, where the project's other teams will be. */
async function homeOf(host: Host, selection: Selection): Promise<string> {
  const start = requireFolder(host, selection);
  const root = findExecutable("git", host.env) && await repositoryRoot(new Git(start, host.env));
  return findProject(start) ?? (root || start);
}

/** Empties a flow for a new start. Its ledger keeps all that it held. */
function clear(draft: Draft, name: string, force: boolean): void {
  if (!draft.get(FLOW, FLOW_ID)) {
    if (draft.count(AGENTS) === 0) return;
    throw new Refusal("not-a-flow", `'${name}' is the name of a team that is not a flow`, "Choose another name.");
  }
  if (!force) throw new Refusal("flow-exists", `project '${name}' already exists`, "Start it over with --force.");
  refuseLaunched(draft.actor, "start a flow over");
  if (draft.count(RUNS, { status: "running" }) > 0) {
    throw new Refusal("flow-running", `agents of '${name}' are running`, "Let them finish, or stop them first.");
  }
  for (const task of draft.list(TASKS)) {
    refuseGated(draft, task);
    const entry = { action: "task.rm", target: task.ref, role: task.role, detail: `removed ${task.title}` };
    draft.record(entry, remove(TASKS, task.ref), remove(STAGE_AGENTS, task.ref));
  }
}

export default defineCommand({
  summary: "Create a flow: a linear pipeline, a dependency graph or a debate",
  details: "A flow is a team whose tasks need no git, check or review. Drive it by hand with the flow commands, " +
    "or give its agents a harness and run: teamwork start --team NAME",
  examples: [
    'teamwork flow init my-api -g "Build a REST API" -p code-agent,test-agent',
    'teamwork flow init my-feature -m dag -g "Build search"',
  ],
  args: ["flow"],
  short: { g: "goal", m: "mode", p: "pipeline", w: "workspace", f: "force" },
  input: {
    flow: flowInput(),
    goal: withDefault(text("What it is for; in a debate, the question"), ""),
    mode: withDefault(choice(FLOW_MODES, "How its stages follow each other"), "linear"),
    pipeline: optional(list(`A linear flow's agents, in order; by default ${USUAL_PIPELINE.join(",")}`)),
    workspace: optional(text("The folder that its agents share; by default, the project")),
    force: flag("Start an existing flow over; its ledger is kept"),
  },
  async run({ flow: typed, goal, mode, pipeline: given, workspace: folder, force }, { host, selection }) {
    const name = requireLine(typed, "the flow's name");
    if (given && mode !== "linear") throw usageError("flow init", "--pipeline is for linear flows only");
    if (mode === "debate" && goal.trim() === "") throw usageError("flow init", "a debate needs its question as --goal");
    const pipeline = mode === "linear" ? given ?? USUAL_PIPELINE : [];
    if (mode === "linear" && pipeline.length === 0) throw usageError("flow init", "--pipeline names no agent");
    const agents = pipeline.map((agent) => validAgentName(validKey(agent)));
    const twice = agents.find((agent, index) => agents.indexOf(agent) < index);
    if (twice) throw usageError("flow init", `--pipeline has ${twice} twice; a stage is named after its agent`);

    const workspace = folder ? resolve(host.cwd, folder) : null;
    const flow: Flow = { name, mode, workspace, debaters: [], round: 0 };
    const { team } = await setUpTeam(host, { project: await homeOf(host, selection), team: name }, {
      docs: false,
      git: false,
    });
    await team.write(team.identity(), (draft) => {
      clear(draft, name, force);
      const entry = { action: "flow.init", target: name, detail: `${mode}: ${goal}` };
      draft.record(entry, put(FLOW, FLOW_ID, flow), patch(TEAM, TEAM_ID, { goal }));
      let deps: string[] = [];
      for (const agent of pipeline) deps = [addStage(draft, flow, { key: agent, agent, body: "", deps }).ref];
    });
    return { project: name, team: team.name, goal, mode, pipeline, workspace };
  },
  text: ({ project, goal, mode, pipeline, workspace }) => [
    `✅ Created ${project} (${mode})`,
    ...hanging("🎯 Goal: ", goal),
    workspace && `📁 Workspace: ${workspace}`,
    mode === "linear" && `Pipeline: ${pipeline.join(" → ")}`,
    mode === "dag" && `Add tasks with: teamwork flow add ${project} TASK -a AGENT`,
    mode === "debate" && `Add debaters with: teamwork flow add-debater ${project} AGENT`,
  ],
});
