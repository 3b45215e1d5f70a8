import { firingsOf, MONITORS } from "../../engine/monitor.ts";
import { readPollState } from "../../supervisor/monitors/poll.ts";
import { monitorProcess } from "../../supervisor/monitors/process.ts";
import { defineCommand } from "../_core/command.ts";
import { paint, paintState } from "../_core/lines.ts";

export default defineCommand({
  summary: "List the monitors, and whether a process really runs them",
  examples: ["teamwork monitors list"],
  input: {},
  async run(_input, context) {
    const team = await context.team();
    const stored = await team.read((state) =>
      state.list(MONITORS).map((monitor) => ({ ...monitor, last: firingsOf(state, monitor, 1).at(0) ?? null }))
    );
    const monitors = stored.map((monitor) => {
      const { polled = null, error = null } = readPollState(team, monitor.name) ?? {};
      return { ...monitor, polled, error };
    });
    return { pid: monitorProcess(team)?.pid ?? null, monitors };
  },
  text: ({ pid, monitors }) =>
    monitors.length === 0 ? ["There is no monitor."] : [
      ...monitors.map(({ name, everySeconds, polled, error, last }) => [
        name,
        paintState(pid === null ? "stopped" : error ? "failing" : "running"),
        `every ${everySeconds}s`,
        `polled ${polled ?? "never"}`,
        error ?? (last ? `fired ${last.at}: ${paintState(last.status)}` : "never fired"),
      ]),
      pid === null && paint("yellow", "No process runs them. Start the team, or run: teamwork monitors serve"),
    ],
});
