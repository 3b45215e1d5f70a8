import { boundMessage } from "../../engine/bounds.ts";
import { CRITERIA } from "../../engine/criteria.ts";
import { formatDependency } from "../../engine/dependencies.ts";
import { policyOf } from "../../engine/policy.ts";
import type { State } from "../../engine/state.ts";
import { OPEN, type Task, TASKS } from "../../engine/task.ts";
import { LAYERS } from "../../engine/test-layers.ts";
import { TEST_RECORDS } from "../../engine/test-records.ts";
import { background, paragraphs } from "../briefs.ts";
import { crewOf } from "./crew.ts";

const MOST_TASKS = 100;

const EXAMPLE = `\`\`\`yaml
criteria:
  - { id: AC-1, text: expand undoes shorten, owner: developer, check: "npm test -- round-trip" }
tests:
  - { layer: unit, area: core, command: npm test }
tasks:
  - key: store
    role: developer
    title: Store links
    body: What to build, the interfaces that other tasks rely on, and the tests to write.
    owns: ["src/store/**", "test/store/**"]
    check: "npm test -- store"
  - { key: cli, role: developer, title: Add the command line, after: [store], priority: P1 }
\`\`\``;

function bullets(title: string, items: readonly (string | false | null)[]): string | false {
  const given = items.filter(Boolean);
  return given.length > 0 && `## ${title}\n\n${given.map((item) => `- ${item}`).join("\n")}`;
}

function rules(state: State): (string | false | null)[] {
  const { check, setup } = policyOf(state);
  const roles = new Set(crewOf(state).map(({ agent }) => agent.role).filter((role) => role !== "reviewer"));
  return [
    "Fit the plan to the goal: a small goal is one task. Split only where parts can be built side by side.",
    "Each task is done by an agent that sees only the goal, the task and the results of the tasks in its `after`. " +
    "It is then checked, reviewed and landed by itself, so plan no tasks for that.",
    `A task's role is one of: ${[...roles].join(", ")}.`,
    "`owns` lists the only paths that a task may change, its tests included. Tasks that own the same path take turns.",
    "A task's `check` must pass on that task's branch alone. Mark the fix of a defect with `bug: true`.",
    "Criteria say when the goal is met. Give each a `check` that fails today and passes then; it runs once all has " +
    "landed. Leave `check` out only where no command can tell. A criterion cannot be changed later.",
    `Each entry of \`tests\` needs a command. The layers are: ${LAYERS.join(", ")}.`,
    "Commands run in a shell at the top of a clean checkout. The user sees each before it runs.",
    "Only a command's exit code counts. Do not hide it with a pipe, `;` or `|| true`.",
    setup
      ? `Each checkout is prepared with: ${setup}`
      : "Nothing is installed in a checkout: a command must fetch any packages that it needs.",
    check && `Every task must also pass this, the first one too: ${check}`,
    "Nobody can answer questions now. Make sensible assumptions, and write them into the tasks.",
  ];
}

/** An open task is given in full, because applying its key again replaces all of it. */
function describeTask(task: Task): string {
  const { key, ref, role, title, status, body, priority, deps, check, owns, review, bug, checkout, tags } = task;
  if (!OPEN.includes(status)) return `${status}: ${key ?? ref}: ${title}`;
  const after = deps.map(formatDependency);
  const whole = { key, role, title, priority, after, check, owns, review, bug, checkout, tags };
  return `${status}: ${JSON.stringify({ ...whole, body: boundMessage(body, 4000) })}`;
}

/** What the planner is asked. `missing` says why the team cannot stop yet, once there has been a plan. */
export function plannerBrief(state: State, role: string, missing: readonly string[]): string {
  const tasks = state.list(TASKS, { order: "newest", limit: MOST_TASKS }).reverse();
  const settled = [
    ...state.list(CRITERIA).map(({ id, text, check }) => `${id}: ${text}${check ? ` (check: ${check})` : ""}`),
    ...state.list(TEST_RECORDS).map(({ key, command }) => `tests of ${key}: ${command}`),
  ];
  return paragraphs(
    missing.length > 0 ? "# Plan the work that is still missing" : "# Plan the work for this goal",
    "This folder is a copy of the project. Read it, and change nothing: other agents carry your plan out.",
    background(state, role),
    bullets("Why the goal is not met", missing),
    bullets("Criteria and tests that stand", settled),
    bullets("Tasks so far", tasks.map(describeTask)),
    bullets("Rules", [
      ...rules(state),
      tasks.length > 0 && "Give only what is new, under new keys. To have a blocked task tried again, repeat it " +
        "with a better body. You cannot drop or weaken a criterion, a check, a review or ownership.",
    ]),
    "## How to answer",
    "End your final message with the plan in one fenced block, as YAML or JSON in this shape:",
    EXAMPLE,
  );
}

/** The content of a message's last fenced block. A fence that is indented further belongs to the text inside. */
export function lastFencedBlock(message: string): string | undefined {
  const blocks = [...message.matchAll(/^( {0,3})(`{3,}|~{3,})[^`\n]*\n([^]*?)^\1\2[ \t]*\r?$/gm)];
  return blocks.at(-1)?.[3];
}
