// Writes to a team until it is killed, and prints a line for each command that has succeeded.
import { addTask } from "../../lib/engine/task-add.ts";
import { claimNext } from "../../lib/engine/task-claim.ts";
import { writeAll } from "../../lib/platform/files.ts";
import { Team } from "../../lib/store/team.ts";

const [project, name, bodyLength] = Deno.args;
const team = new Team({ cwd: project, env: {}, now: () => new Date() }, project, "Demo");
const say = (value) => writeAll(Deno.stdout, new TextEncoder().encode(`${JSON.stringify(value)}\n`));

const started = performance.now();
await team.read(() => {});
say({ recoveryMs: performance.now() - started });
for (let round = 0;; round++) {
  const group = `${name}.${round}`;
  const add = (draft, title, body) => addTask(draft, { role: "reviewer", title, tags: [group], body, status: "done" });
  await team.write({}, (draft) => {
    addTask(draft, { role: "developer", title: "work", tags: [group] });
    // A long record makes the append take several writes, so that a kill can fall between them.
    add(draft, "long", "x".repeat(round === 0 ? Number(bodyLength) : 0));
    add(draft, "last", "");
  });
  say({ added: group });
  const [task] = await team.write({}, (draft) => claimNext(draft, "developer", 1));
  say({ claimed: task.ref });
}
