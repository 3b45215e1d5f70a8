import { SILENT } from "../../lib/commands/_core/call.ts";
import { createContext } from "../../lib/commands/_core/command.ts";
import { requireAgent } from "../../lib/engine/roster.ts";
import { finishRun, startRun } from "../../lib/engine/run-record.ts";
import { addTask } from "../../lib/engine/task-add.ts";
import { linesOf } from "../../lib/harness/output.ts";
import { serveDashboard } from "../../lib/web/server.ts";

/** The sandbox's dashboard, in this process. Use it as `await using site = await openDashboard(box)`. */
export async function openDashboard(box, hostOptions) {
  const { url, oneTimeUrl, close } = await serveDashboard(createContext(box.host(hostOptions), {}, SILENT), 0);
  const origin = new URL(url).origin;

  async function* updates(query) {
    for await (const line of linesOf((await fetch(`${url}updates?${query}`)).body)) {
      yield { ...JSON.parse(line.slice("data: ".length)), bytes: line.length };
    }
  }

  return {
    url,
    oneTimeUrl,
    origin,
    updates,
    async part(name, query = {}) {
      for await (const update of updates(new URLSearchParams({ part: name, ...query }))) return update;
    },
    async act(command, input) {
      const body = JSON.stringify({ command, input });
      return (await fetch(`${url}act`, { method: "POST", headers: { origin }, body })).json();
    },
    [Symbol.asyncDispose]: close,
  };
}

/** Adds open tasks in chains of ten. */
export async function addManyTasks(box, count) {
  const team = await box.team();
  await team.write(team.identity(), (draft) => {
    for (let n = 0; n < count; n++) {
      addTask(draft, { role: "developer", key: `k${n}`, title: `Task number ${n}`, deps: n % 10 ? [`k${n - 1}`] : [] });
    }
  });
}

/** Records a finished run, as the supervisor does for a harness that reports this spend. */
export async function recordRun(box, agent, task, spend) {
  const team = await box.team();
  await team.write(team.identity(), (draft) => {
    const start = {
      job: "work",
      task,
      harness: "command",
      profile: null,
      device: null,
      cwd: box.project,
      session: null,
    };
    finishRun(draft, startRun(draft, requireAgent(draft, agent), start).id, { status: "completed", spend });
  });
}
