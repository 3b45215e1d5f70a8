import { MESSAGES } from "../../lib/engine/message.ts";
import { RUNS } from "../../lib/engine/run.ts";
import { supervisorProcess } from "../../lib/supervisor/supervisor-file.ts";
import { addOutputFolder } from "../support/crew.ts";
import { eventually, Sandbox, words } from "../support/sandbox.ts";

export const WRITE = 'echo "$TURN" >> "$TEAMWORK_AGENT.txt"; echo "$TEAMWORK_AGENT did $TURN"';
/** The first run leaves a child in a session of its own, and hangs. */
export const HANG_ONCE = `if [ $TURN = 1 ]; then
  setsid sh -c 'echo $$ > "$OUT/pid.tmp"; mv "$OUT/pid.tmp" "$OUT/pid"; exec sleep 300' & sleep 300; fi; ${WRITE}`;

/** A repository with the team `t`. In a teammate's script, `$TURN` counts its runs; its brief is in `$OUT/NAME.TURN`. */
export async function teamBox(createOptions = "") {
  const box = Sandbox.repository();
  addOutputFolder(box);
  box.script = (body) =>
    `echo >> "$OUT/$TEAMWORK_AGENT.turns"; TURN=$(wc -l < "$OUT/$TEAMWORK_AGENT.turns" | tr -d ' ')
     cat > "$OUT/$TEAMWORK_AGENT.$TURN"; pwd > "$OUT/$TEAMWORK_AGENT.$TURN.cwd"; ${body}`;
  box.add = (name, body = WRITE, options = "", team = "t") =>
    box.ok([
      ...words(`teams add ${team} command "Do ${name}" --name ${name} --mode edit ${options}`),
      "--command",
      box.script(body),
    ]);
  box.states = async () =>
    Object.fromEntries((await box.json("teams status t")).teammates.map(({ name, state }) => [name, state]));
  box.messages = async () => (await box.team("t")).read((state) => state.list(MESSAGES));
  box.runs = async () => (await box.team("t")).read((state) => state.list(RUNS));
  /** Waits until a teammate has had this many runs and the background supervisor has left. */
  box.settled = async (name, turns) => {
    const team = await box.team("t");
    await eventually(() => box.hasOutput(`${name}.${turns}`) && !supervisorProcess(team));
  };
  await box.ok(`teams create t ${createOptions}`);
  return box;
}

/** Puts programs on PATH that only tell their version, for what is decided before a launch. */
export function install(box, ...programs) {
  box.write(Object.fromEntries(programs.map((name) => [name, "#!/bin/sh\necho 1.2.3\n"])), box.bin);
}
