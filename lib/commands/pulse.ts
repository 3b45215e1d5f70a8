import { refuseLaunched } from "../engine/actor.ts";
import { commitDispatch, idleness, planDispatch, readyWork } from "../engine/dispatch.ts";
import { EXIT } from "../engine/refusal.ts";
import { summarise } from "../engine/task.ts";
import { cut, plural, sample } from "../engine/text.ts";
import { readSettings, updateSettings } from "../store/settings.ts";
import { liveSlots, slotView } from "../store/slots.ts";
import { defineCommand } from "./_core/command.ts";
import { by, flag, integer, optional } from "./_core/fields.ts";

const SILENT_SHOWN = 10;

export default defineCommand({
  summary: "Show idle lanes and ready work, and plan who takes what",
  details: "A lane holds two deliverables, and a reviewer one. Exits 3 when there is nothing to dispatch.",
  examples: ["teamwork pulse", "teamwork pulse --commit"],
  input: {
    commit: flag("Make the claims"),
    interval: optional(integer("Store how many minutes the lead waits between pulses", 1)),
    by: by(),
  },
  async run({ commit, interval, by }, context) {
    const team = await context.team();
    const settings = readSettings(team);
    const slots = slotView(settings, liveSlots(team));
    const report = await team.write(team.identity({ by }), (draft) => {
      if (commit || interval) refuseLaunched(draft.actor, "dispatch work");
      const { idle, silent } = idleness(draft, slots);
      const ready = readyWork(draft, slots).map(({ role, ready }) => ({ role, ready }));
      const { plan, waiting } = planDispatch(draft, slots);
      return {
        idle,
        ready,
        plan: (commit ? commitDispatch(draft, plan) : plan).map((step) => ({ ...step, task: summarise(step.task) })),
        committed: commit,
        waitingForSlot: waiting,
        silent: silent.slice(0, SILENT_SHOWN).map(summarise),
        omitted: Math.max(0, silent.length - SILENT_SHOWN),
      };
    });
    if (interval) await updateSettings(team, (fields) => fields.PulseMinutes = interval);
    return { ...report, intervalMinutes: interval ?? settings.pulseMinutes };
  },
  text: ({ idle, ready, plan, committed, waitingForSlot, silent, omitted, intervalMinutes }) => [
    `idle: ${sample(idle, 16) || "nobody"}`,
    `ready: ${ready.map(({ role, ready }) => `${role} ${ready}`).join(", ") || "nothing"}`,
    ...plan.map(({ agent, job, task }) => [`  ${agent}`, job, task.ref, `[${task.priority}] ${cut(task.title, 80)}`]),
    waitingForSlot.length > 0 && `no free slot for: ${sample(waitingForSlot)}`,
    ...silent.map(({ ref, role, id, claimedBy }) =>
      `${ref} has been silent for a day with ${
        claimedBy ?? "nobody"
      }: teamwork task reclaim ${role} ${id} --reason silent`
    ),
    omitted > 0 && `... and ${omitted} more silent claims (teamwork task list --all --status doing)`,
    plan.length === 0 && "nothing to dispatch",
    plan.length > 0 &&
    (committed ? `made ${plural(plan.length, "claim")}` : "Claim these with: teamwork pulse --commit"),
    `next pulse in ${plural(intervalMinutes, "minute")}`,
  ],
  exitCode: ({ plan }) => plan.length === 0 ? EXIT.nothing : EXIT.ok,
});
