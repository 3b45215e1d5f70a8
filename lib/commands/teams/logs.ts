import { EXIT, Refusal } from "../../engine/refusal.ts";
import { requireAgent } from "../../engine/roster.ts";
import { RUNS } from "../../engine/run.ts";
import { sample } from "../../engine/text.ts";
import { defineCommand } from "../_core/command.ts";
import { optional, text } from "../_core/fields.ts";
import { paintState } from "../_core/lines.ts";
import { LOG_FIELDS, logLines, logView } from "../_shared/log-view.ts";
import { NAME_FIELD, openNamed, TEAM_FIELD } from "./_team.ts";

export default defineCommand({
  summary: "Show the end of a teammate's output",
  details: "This is for finding out why a run failed. To follow progress, teams status costs far less to read.",
  examples: ["teamwork teams logs my-feature frontend"],
  args: ["team", "name"],
  input: { team: TEAM_FIELD, name: NAME_FIELD, run: optional(text("The run; by default, its latest")), ...LOG_FIELDS },
  async run({ team: teamName, name, run: id, ...options }, context) {
    const team = await openNamed(context, teamName);
    const runs = await team.read((state) =>
      state.list(RUNS, { agent: requireAgent(state, name).name, order: "newest" })
    );
    const ids = runs.map((run) => run.id);
    const run = runs.find((run) => run.id === (id ?? run.id));
    if (!run) {
      const hint = id ? `Its runs are: ${sample(ids)}` : `Launch it with: teamwork teams start ${teamName}`;
      throw new Refusal("no-run", `${name} has no run${id ? ` ${id}` : " yet"}`, hint, EXIT.nothing);
    }
    const { agent, status, harness, device, error } = run;
    const others = ids.filter((other) => other !== run.id).slice(0, 8);
    return { run: run.id, agent, status, harness, device, error, others, ...logView(team, run.id, options) };
  },
  text: (log) => [
    `${log.run} ${log.agent}, ${log.harness} on ${log.device ?? "local"}: ${paintState(log.status)}`,
    ...logLines(log),
    log.error,
    log.others.length > 0 && `Other runs (--run): ${log.others.join(", ")}`,
  ],
});
