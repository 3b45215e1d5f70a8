import { RUNS } from "../../lib/engine/run.ts";
import { entryNames } from "../../lib/platform/file-tree.ts";
import { listProcesses } from "../../lib/platform/process-table.ts";
import { Sandbox } from "./sandbox.ts";

export const APPROVE = "echo 'VERDICT: pass'";
export const WRITE_OWN_FILE = 'echo "$TEAMWORK_TASK_KEY" > "$TEAMWORK_TASK_KEY.txt"';

/**
 * A repository with a team whose agents are shell scripts. In a script, `$OUT` is a folder that the test can read,
 * `$BRIEF` the file that holds this run's brief, and `$TURN` counts the runs of this job on this task from 1.
 */
export async function scriptedTeam(
  { work = WRITE_OWN_FILE, review = APPROVE, message = "echo heard", init = "" } = {},
) {
  const box = Sandbox.repository();
  addOutputFolder(box);
  box.runs = async () => (await box.team()).read((state) => state.list(RUNS));
  box.write({
    "agent.sh": `#!/bin/sh
echo >> "$OUT/$TEAMWORK_JOB-$TEAMWORK_TASK_KEY.turns"
TURN=$(wc -l < "$OUT/$TEAMWORK_JOB-$TEAMWORK_TASK_KEY.turns" | tr -d ' ')
BRIEF="$OUT/$TEAMWORK_JOB-$TEAMWORK_TASK_KEY.$TURN"
cat > "$BRIEF"
case $TEAMWORK_JOB in
  work) ${work} ;;
  review) ${review} ;;
  *) ${message} ;;
esac
`,
  }, box.root);
  await box.ok(`init --no-docs --agents developer,reviewer ${init}`);
  await box.ok(`harness set all command --mode edit --command ${box.root}/agent.sh`);
  return box;
}

/** Whether a process with this id exists and has not ended. */
export function isRunning(pid) {
  return listProcesses(Number(pid)).length > 0;
}

/** Gives the sandbox's scripts a folder, `$OUT`, whose files the test reads with `output` and `hasOutput`. */
export function addOutputFolder(box) {
  box.out = box.env.OUT = `${box.root}/out`;
  Deno.mkdirSync(box.out);
  box.output = (name) => Deno.readTextFileSync(`${box.out}/${name}`);
  box.hasOutput = (name) => entryNames(box.out).includes(name);
}
