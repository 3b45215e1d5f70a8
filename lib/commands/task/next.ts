import { resolveActor } from "../../engine/actor.ts";
import { EXIT } from "../../engine/refusal.ts";
import { laneOf } from "../../engine/roster.ts";
import { claimableTasks, claimNext } from "../../engine/task-claim.ts";
import { TASKS } from "../../engine/task.ts";
import { clip } from "../../engine/text.ts";
import { defineCommand } from "../_core/command.ts";
import { flag, integer, limit, text, withDefault } from "../_core/fields.ts";
import { block, omittedNote } from "../_core/lines.ts";

export default defineCommand({
  summary: "Claim the best ready task of a role",
  details: "No two callers ever get the same task. Exits 3 when nothing is ready.",
  examples: ["teamwork task next developer-1", "teamwork task next developer --peek"],
  args: ["agent"],
  input: {
    agent: text("Who claims: a role or an agent"),
    peek: flag("List what is ready, and claim nothing"),
    capacity: withDefault(integer("Claim up to this many; less than 1 means 1", -Infinity), 1),
    limit: limit(20),
  },
  async run({ agent, peek, capacity, limit }, context) {
    const team = await context.team();
    const who = team.identity({ agent });
    const wanted = Math.max(capacity, 1);
    if (!peek) {
      return team.write(who, (draft) => {
        const tasks = claimNext(draft, agent, wanted);
        const busy = tasks.length > 0
          ? []
          : draft.pick(TASKS, ["ref", "claimedBy"], { role: laneOf(draft, agent), status: "doing" });
        const holds = busy.find(({ claimedBy }) => claimedBy === draft.actor.name)?.ref;
        return { tasks, omitted: 0, ...holds ? { holds } : {} };
      });
    }
    return team.read((state) => {
      const role = laneOf(state, agent);
      const shown = limit && Math.max(limit, wanted);
      const tasks = claimableTasks(state, role, resolveActor(state, who).name, shown);
      return { tasks, omitted: tasks.length === shown ? state.count(TASKS, { role, ready: true }) - shown : 0 };
    });
  },
  text: ({ tasks, omitted, ...rest }, { agent, peek, capacity }) => [
    tasks.length === 0 && `nothing is ready for ${agent}; teamwork status shows what the tasks wait for`,
    "holds" in rest &&
    `${agent} holds ${rest.holds}; go on with: teamwork branch start --agent ${agent} --task ${rest.holds}`,
    ...tasks.flatMap(({ ref, priority, title, body, feedback }, index) => {
      const summary = `${ref} [${priority}] ${title}`;
      if (peek) return [`${index < Math.max(capacity, 1) ? "NEXT" : "ALSO READY"} ${summary}`];
      const details = [body, feedback && `Came back: ${feedback}`].filter(Boolean).join("\n");
      return [
        `claimed ${summary}`,
        ...block(clip(details, 4000).replace(/--full\)$/, `teamwork task show ${ref} --full)`)),
      ];
    }),
    omittedNote(omitted),
  ],
  exitCode: ({ tasks }) => tasks.length === 0 ? EXIT.nothing : EXIT.ok,
});
