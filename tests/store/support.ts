import { createHash } from "node:crypto";
import { SYSTEM } from "../../lib/engine/actor.ts";
import { enrol } from "../../lib/engine/roster.ts";
import { put } from "../../lib/engine/state.ts";
import { addTask } from "../../lib/engine/task-add.ts";
import { FORMAT, NEW_TEAM, TEAM, TEAM_ID } from "../../lib/engine/team.ts";
import { createTeamFolder } from "../../lib/store/layout.ts";
import { Team } from "../../lib/store/team.ts";
import { ROOT } from "../support/files.ts";

/** A team with a developer and a reviewer, made without the cost of `init`. */
export async function bareTeam(box, name = "Demo") {
  const team = new Team(box.host(), box.project, name);
  createTeamFolder(team.paths);
  await team.write(SYSTEM, (draft) => {
    const record = { ...NEW_TEAM, name, format: FORMAT, created: draft.now, git: false, docs: false };
    draft.record({ action: "team.create", target: name }, put(TEAM, TEAM_ID, record));
    for (const agent of ["developer", "reviewer"]) enrol(draft, agent);
  });
  return team;
}

/** Adds tasks in one command. Each is a title or the fields of a task. */
export function addTasks(team, ...tasks) {
  const fields = (task) => typeof task === "string" ? { title: task } : task;
  return team.write({}, (draft) => tasks.map((task) => addTask(draft, { role: "developer", ...fields(task) })));
}

export async function titles(box, options) {
  const result = await box.json("task list --limit 0", options);
  return result.error ?? result.tasks.map(({ title }) => title);
}

export function edit(path, change) {
  Deno.writeTextFileSync(path, change(Deno.readTextFileSync(path)));
}

function sorted(value) {
  if (Array.isArray(value)) return value.map(sorted);
  if (value === null || typeof value !== "object") return value;
  return Object.fromEntries(Object.keys(value).sort().map((key) => [key, sorted(value[key])]));
}

/** The digest, written from the format's description and sharing no code with the store. */
export function independentDigest(prev, { hash: _, ...record }) {
  return createHash("sha256").update(prev + JSON.stringify(sorted(record))).digest("hex");
}

/** Records as the lines of a valid chain, spaced as Python writes them. */
export function chained(records) {
  let prev = "";
  return records.map((fields, index) => {
    const record = { ...fields, n: index + 1, prev };
    record.hash = prev = independentDigest(prev, record);
    return `{${
      Object.entries(sorted(record)).map(([key, value]) => `"${key}": ${JSON.stringify(value)}`).join(", ")
    }}\n`;
  });
}

export function recordsOf(team) {
  return Deno.readTextFileSync(team.paths.ledger).trimEnd().split("\n").map((line) => JSON.parse(line));
}

/** Starts the CLI as a real process. */
export function spawnCli(box, args, { entry = ["--no-check", `${ROOT}/main.ts`], env = {}, wrapper = [] } = {}) {
  const [program, ...rest] = [...wrapper, Deno.execPath(), "run", "-A", ...entry, ...args];
  const options = { cwd: box.project, env: { ...box.env, ...env }, clearEnv: true };
  return new Deno.Command(program, { ...options, args: rest, stdin: "null", stdout: "piped", stderr: "piped" }).spawn();
}

export async function finished(child) {
  const { code, signal, stdout, stderr } = await child.output();
  return { code, signal, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}
