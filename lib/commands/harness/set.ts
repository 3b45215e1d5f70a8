import { MODES } from "../../engine/mode.ts";
import { setHarness } from "../../engine/staffing.ts";
import { defineCommand, usageError } from "../_core/command.ts";
import { choice, optional, text } from "../_core/fields.ts";
import { chooseHarness, HARNESS_FIELDS } from "../_shared/choose-harness.ts";

export default defineCommand({
  summary: "Choose the agent CLI that a role, an agent or everyone is launched with",
  details: "Modes: plan is read-only; edit writes files and runs the team's checks; auto adds the harness's own " +
    "approval of safe commands; bypass approves everything. A wider choice replaces narrower ones.",
  examples: [
    "teamwork harness set all claude --mode edit",
    "teamwork harness set reviewer codex --mode plan",
    "teamwork harness set developer command --mode edit --command ./agent.sh",
  ],
  args: ["who", "harness"],
  input: {
    who: text("A role, an agent, or all"),
    harness: text("HARNESS or HARNESS@VERSION; none takes the choice back"),
    mode: optional(choice(MODES, "What it may do; there is no default")),
    ...HARNESS_FIELDS,
  },
  async run({ who, harness, mode, ...options }, context) {
    const team = await context.team();
    if (harness !== "none" && !mode) throw usageError("harness set", `--mode is required: ${MODES.join(", ")}`);
    const chosen = harness === "none" ? null : chooseHarness(harness, { ...options, mode: mode! }, team.host.env);
    return { who: await team.write(team.identity(), (draft) => setHarness(draft, who, chosen)), choice: chosen };
  },
  text: (
    { who, choice },
  ) => [`${who}: ${choice ? `${choice.harness} in mode ${choice.mode}` : "no harness of its own"}`],
});
