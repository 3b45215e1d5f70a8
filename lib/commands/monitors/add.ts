import { refuseLaunched, resolveActor } from "../../engine/actor.ts";
import { MODES } from "../../engine/mode.ts";
import { type Monitor, MONITORS } from "../../engine/monitor.ts";
import { messageOf, Refusal } from "../../engine/refusal.ts";
import { validAgentName } from "../../engine/roster.ts";
import { put, type State } from "../../engine/state.ts";
import { observe, writePollState } from "../../supervisor/monitors/poll.ts";
import { reviveMonitors } from "../../supervisor/monitors/process.ts";
import { defineCommand, usageError } from "../_core/command.ts";
import { choice, optional, text, withDefault } from "../_core/fields.ts";
import { chooseHarness, HARNESS_FIELDS } from "../_shared/choose-harness.ts";
import { intervalSeconds } from "../_shared/interval.ts";

function validPattern(match: string | undefined): string | null {
  try {
    return match === undefined ? null : new RegExp(match).source;
  } catch (error) {
    throw usageError("monitors add", `--match: ${messageOf(error)}`);
  }
}

export default defineCommand({
  summary: "Run a command at intervals, and launch an agent when its output changes",
  details: "The first poll is made now, and later ones are compared with it. Monitors run in the background until " +
    "they are removed or the team is shut down; starting the team brings them back.",
  examples: [
    "teamwork monitors add sweep --poll 'teamwork teams status my-feature --json' 5m " +
    `--match '"settled": ?true' --run claude --prompt 'Check each branch and report'`,
  ],
  args: ["name", "interval"],
  input: {
    name: text("The monitor's name"),
    poll: text("The shell command to run, followed by the interval"),
    interval: text("The time between polls, such as 30s, 5m or 2h"),
    match: optional(text("Fire only when the output starts to match this regular expression")),
    run: text("The harness to launch"),
    prompt: text("What the agent is to do; it is given the output too"),
    mode: withDefault(choice(MODES, "What it may do; plan is read-only"), "plan"),
    ...HARNESS_FIELDS,
  },
  async run({ name: typed, poll, interval, match, run, prompt, ...options }, context) {
    const team = await context.team();
    const name = validAgentName(typed);
    validAgentName(`monitor-${name}`);
    const everySeconds = intervalSeconds("monitors add", interval);
    const harness = chooseHarness(run, options, team.host.env);
    const terms = { name, poll, everySeconds, match: validPattern(match), harness, prompt };
    const admit = (state: State): void => {
      refuseLaunched(resolveActor(state, team.identity()), "add a monitor");
      if (!state.get(MONITORS, name)) return;
      throw new Refusal("name-taken", `there is a monitor ${name} already`, `Run: teamwork monitors remove ${name}`);
    };
    await team.read(admit);
    const seen = await observe(team, terms, context.io.interrupted());
    if ("error" in seen) throw new Refusal("poll-failed", seen.error, "Correct --poll.");
    // What matches already is due at the next poll.
    writePollState(team, name, terms.match === null ? seen.mark : "");
    const monitor = await team.write(team.identity(), (draft): Monitor => {
      admit(draft);
      const monitor = { ...terms, created: draft.now };
      draft.record({ action: "monitor.add", target: name, detail: poll }, put(MONITORS, name, monitor));
      return monitor;
    });
    await reviveMonitors(team);
    return { monitor };
  },
  text: ({ monitor }, { interval }) => [`${monitor.name} polls every ${interval}. See it with: teamwork monitors list`],
});
