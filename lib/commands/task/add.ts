import { laneOf, roleOf } from "../../engine/roster.ts";
import { addTask } from "../../engine/task-add.ts";
import { CHECKOUTS, PRIORITIES, TASKS } from "../../engine/task.ts";
import { collapse } from "../../engine/text.ts";
import { defineCommand } from "../_core/command.ts";
import { choice, flag, list, optional, text, withDefault } from "../_core/fields.ts";

export default defineCommand({
  summary: "Add a task to a role's queue",
  details: "A title that is already in the queue adds nothing, unless the new task has a --key.",
  examples: [
    'teamwork task add developer "Parse the config" --check "npm test"',
    'teamwork task add tester "Cover the parser" --deps developer:T-0001@review',
  ],
  args: ["agent", "title"],
  input: {
    agent: text("The role, or an agent of it"),
    title: text("One line that says what to do"),
    priority: withDefault(choice(PRIORITIES, "P0 goes first"), "P2"),
    status: withDefault(choice(["todo", "doing", "blocked"], "Where it starts"), "todo"),
    deps: optional(list("Tasks to wait for, as T-0001, role:T-0001 or a key; @review or @started waits for less")),
    key: optional(text("A name for the task, unique in the team")),
    body: optional(text("Details and acceptance criteria")),
    check: optional(text("A command that must pass, besides the team's check")),
    owns: optional(list("Globs of the only paths that it may change")),
    checkout: optional(choice(CHECKOUTS, "Where it is worked on; only a worktree lands code, and is the default")),
    shared: optional(text("A reference to a board, issue or PR")),
    tags: optional(list("Labels")),
    bug: flag("A defect: its self-check needs a tests repro record"),
    evidence: optional(text("What is known so far")),
    claimedBy: optional(text("The one agent that may take it")),
    noReview: flag("It needs no verdict; its checks still run"),
  },
  async run({ agent, noReview, evidence, ...fields }, context) {
    const team = await context.team();
    return team.write(team.identity({ agent }), (draft) => {
      const role = laneOf(draft, agent);
      const foldedFrom = roleOf(draft, agent) === role ? null : roleOf(draft, agent);
      const [twin] = fields.key ? [] : draft.list(TASKS, { role, title: collapse(fields.title), limit: 1 });
      const task = twin ?? addTask(draft, {
        ...fields,
        role,
        check: fields.check?.trim() || null,
        review: !noReview,
        evidence: evidence ? [{ kind: "attested", by: draft.actor.name, text: evidence }] : [],
      });
      return { task, added: !twin, foldedFrom };
    });
  },
  text: ({ task, added, foldedFrom }) =>
    [
      added
        ? `added ${task.ref} [${task.priority}] ${task.title}`
        : `not added: ${task.ref} (${task.status}) has this title. Give another title or a --key to add a second task.`,
      foldedFrom && `The team has no ${foldedFrom}, so this is in the ${task.role} queue.`,
    ].filter(Boolean),
});
