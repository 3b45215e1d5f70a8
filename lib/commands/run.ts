import { setBudget } from "../engine/budget.ts";
import { notifyCommandOf } from "../engine/feed.ts";
import type { HarnessChoice } from "../engine/harness-choice.ts";
import { type Policy, setPolicy } from "../engine/policy.ts";
import { EXIT, Refusal } from "../engine/refusal.ts";
import type { Draft } from "../engine/state.ts";
import { tryLock } from "../platform/lock.ts";
import { setCurrentTeam } from "../store/locate.ts";
import type { Team } from "../store/team.ts";
import { spawnInBackground } from "../supervisor/background.ts";
import { staff } from "../supervisor/goal/crew.ts";
import { enrolEssentials, locateGoal, startGoal } from "../supervisor/goal/goal-team.ts";
import { assertStartable } from "../supervisor/readiness.ts";
import { type Context, defineCommand } from "./_core/command.ts";
import { carryOut } from "./_run/carry-out.ts";
import { tellAll } from "./_run/dialogue.ts";
import { chooseHarnesses } from "./_run/harnesses.ts";
import { refuseBadInput, RUN_FIELDS, type RunInput } from "./_run/input.ts";
import { notifying } from "./_run/notify.ts";
import { type Outcome, outcomeLines } from "./_run/outcome.ts";
import { commandOrNone } from "./_shared/command-option.ts";

function recordChoices(draft: Draft, input: RunInput, harnesses: readonly HarnessChoice[]): Policy {
  const policy = setPolicy(draft, {
    check: commandOrNone(input.check),
    setup: commandOrNone(input.setup),
    copy: input.copy,
  });
  if (input.base && input.base !== policy.base) {
    const hint = "Leave out --base, or change it with: teamwork policy set --base BRANCH";
    throw new Refusal("other-base", `this goal lands on ${policy.base}`, hint);
  }
  enrolEssentials(draft);
  if (harnesses.length > 0) staff(draft, harnesses);
  setBudget(draft, input);
  return policy;
}

/** Runs the goal as the team's only `run`. */
async function runAlone(team: Team, input: RunInput, harnesses: HarnessChoice[], context: Context): Promise<Outcome> {
  using lock = tryLock(`${team.paths.folder}/Goal.lock`);
  if (!lock) {
    throw new Refusal("already-running", `${team.name} is already running`, "Follow it with: teamwork status --watch");
  }
  const { base } = await team.write(team.identity(), (draft) => recordChoices(draft, input, harnesses));
  await assertStartable(team);
  // Every ending names commands without --team.
  setCurrentTeam(team);
  context.io.progress(`Team ${team.name}, landing on ${base}`);
  return await carryOut(team, input, context);
}

function continueInBackground(team: Team, { yes, maxParallel }: RunInput): void {
  const options = [...(yes ? ["--yes"] : []), ...(maxParallel ? [`--max-parallel=${maxParallel}`] : [])];
  spawnInBackground(team, ["run", "--notify", ...options]);
}

export default defineCommand({
  summary: "Take a goal from one sentence to STOP: set up, plan, work, verify",
  details: "Each goal gets its own team. A read-only agent plans; you see the tasks and every command, and confirm. " +
    "When the work has landed, the criteria are verified, and what is missing goes back to the planner. It exits 0 " +
    "only at STOP. After Ctrl-C or any other ending, teamwork run alone continues.",
  examples: [
    'teamwork run "Add a --json flag to the CLI" --harness claude,codex --mode edit',
    'teamwork run "Port the parser to TypeScript" --plan-only plan.yaml',
    "teamwork run --yes --detach --budget-usd 20",
  ],
  args: ["goal"],
  short: { y: "yes" },
  input: RUN_FIELDS,
  async run(input, context) {
    const { host, selection, io } = context;
    const goal = input.goal?.trim();
    refuseBadInput(input, context);
    const found = await locateGoal(host, selection, goal);
    const harnesses = await chooseHarnesses(input, found.team, context);
    const { team, notes } = found.action === "continue"
      ? { team: found.team!, notes: [] }
      : await startGoal(host, selection, found, { goal: goal!, base: input.base });
    tellAll(io, notes);
    const act = (): Promise<Outcome> => runAlone(team, input, harnesses, context);
    const outcome = await (input.notify ? notifying(team, act) : act());
    if (outcome.ending !== "detached") return outcome;
    continueInBackground(team, input);
    if (!(await team.read(notifyCommandOf) ?? host.env.TEAMWORK_NOTIFY)) {
      io.progress("The ending goes only to the feed. To be notified: teamwork feed config --command CMD");
    }
    return outcome;
  },
  text: outcomeLines,
  exitCode: ({ ending }) => ["stop", "detached", "planned"].includes(ending) ? EXIT.ok : EXIT.error,
});
