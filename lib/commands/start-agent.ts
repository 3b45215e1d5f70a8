import type { HarnessChoice } from "../engine/harness-choice.ts";
import { EXIT, Refusal } from "../engine/refusal.ts";
import { type Agent, agentId, requireAgent } from "../engine/roster.ts";
import { harnessOf } from "../engine/staffing.ts";
import { endLostRuns } from "../supervisor/attach.ts";
import { defineCommand } from "./_core/command.ts";
import { text, workspace } from "./_core/fields.ts";
import { readDocument } from "./_seats/document.ts";
import { choiceFrom, ROLE_FIELDS, type RoleSettings, typedSettings, withSettings } from "./_seats/role-file.ts";
import { assertSeatsStart, compileSeat, isUp, refuseOtherProvider, type Seat, stillRunning } from "./_seats/seat.ts";
import { changingSeats, refuseUnseatable, startedSeatLines, startSeats } from "./_seats/start-seats.ts";
import { ROLE_FILES, seatingOf } from "./_seats/team-folder.ts";
import { openAddress } from "./_shared/address.ts";

/** An agent that was not made from a role file keeps its settings in its record alone. */
function fromRecord({ name, prompt }: Agent, usual: HarnessChoice | null, typed: RoleSettings): Seat {
  const provider = typed.provider ?? usual?.harness;
  if (!provider || (!usual && !typed.bypass)) {
    const hint = "These are your choices. Add: --provider HARNESS --bypass true|false";
    throw new Refusal("choice-missing", `${name} has no harness yet`, hint, EXIT.usage);
  }
  return { name, choice: choiceFrom({ ...typed, provider }, usual), prompt: typed.prompt ?? prompt, notes: [] };
}

export default defineCommand({
  summary: "Start a stopped agent, with its role file as it is now or with changes to it",
  details: "What you leave out stays as it is, and an empty value removes a setting. It never restarts a running " +
    "agent, and never changes the provider. If the start fails, the role file and the agent are as they were.",
  examples: [
    "teamwork start-agent reviewer --effort high --bypass true",
    'teamwork start-agent reviewer --prompt "Review only regression risks; do not change product code"',
  ],
  args: ["agent"],
  input: { agent: text("AGENT, TEAM/AGENT or WORKSPACE::TEAM/AGENT"), ...ROLE_FIELDS, workspace: workspace() },
  async run({ agent: address, ...options }, context) {
    const typed = typedSettings(options);
    const { team, name } = await openAddress(context, address);
    return changingSeats(team, async () => {
      await endLostRuns(team, name);
      const { agent, usual, fileName, roleFolder, cwd } = await team.read((state) => {
        const agent = requireAgent(state, name);
        const fileName = state.get(ROLE_FILES, agentId(name))?.name;
        return { agent, usual: harnessOf(state, agent), fileName, ...seatingOf(team, state) };
      });
      const saved = fileName === undefined ? undefined : readDocument(`${roleFolder}/${fileName}`);
      if (fileName && !saved) {
        const message = `${roleFolder}/${fileName}, the role file of ${agent.name}, is missing`;
        throw new Refusal("no-role-file", message, "Put it back, or write a new one there.");
      }
      const seat = saved
        ? compileSeat(agent.name, withSettings(saved, typed), usual?.harness)
        : fromRecord(agent, usual, typed);
      await team.read((state) => {
        // An option must not paper over a provider that was changed in the file.
        if (saved && typed.provider) refuseOtherProvider(state, agent, compileSeat(name, saved, typed.provider));
        refuseUnseatable(state, seat);
        if (seat.file !== saved && isUp(state, agent)) throw stillRunning(team.name, agent.name);
      });
      await assertSeatsStart([seat], team.host.env, cwd);
      return startSeats(team, [seat]);
    });
  },
  text: startedSeatLines,
});
