import { AGENTS, ROLES } from "../engine/roster.ts";
import { type Status, STATUSES, summarise, TASKS } from "../engine/task.ts";
import { defineCommand } from "./_core/command.ts";
import { paint } from "./_core/lines.ts";

export default defineCommand({
  summary: "Show each role's counts and its next task",
  examples: ["teamwork board"],
  input: {},
  async run(_input, context) {
    return (await context.team()).read((state) => ({
      roles: state.list(ROLES).map(({ name: role }) => ({
        role,
        agents: state.count(AGENTS, { role }),
        counts: Object.fromEntries(
          STATUSES.map((status) => [status, state.count(TASKS, { role, status })]),
        ) as Record<Status, number>,
        next: state.list(TASKS, { role, ready: true, order: "priority", limit: 1 }).map(summarise).at(0) ?? null,
      })),
    }));
  },
  text: ({ roles }) => [
    ["role", "agents", ...STATUSES, "next"].map((heading) => paint("dim", heading)),
    ...roles.map(({ role, agents, counts, next }) => [
      role,
      String(agents),
      ...STATUSES.map((status) => String(counts[status] || "-")),
      next ? `${next.ref} ${next.title}` : "-",
    ]),
  ],
});
