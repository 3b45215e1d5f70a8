import { CRITERIA } from "../../engine/criteria.ts";
import { type Message, openQuestions, sendMessage } from "../../engine/message.ts";
import { Refusal } from "../../engine/refusal.ts";
import { AGENTS } from "../../engine/roster.ts";
import { budgetStop } from "../../engine/run-record.ts";
import type { State } from "../../engine/state.ts";
import type { Reason } from "../../engine/stop.ts";
import { OPEN, TASKS } from "../../engine/task.ts";
import type { Team } from "../../store/team.ts";
import { applyPlanText } from "../../workflow/apply-plan.ts";
import { describeRed } from "../../workflow/red-check.ts";
import { stopReasons } from "../../workflow/stop.ts";
import { verify } from "../../workflow/verify.ts";
import { needsOf } from "../needs.ts";
import type { Settled } from "../supervisor.ts";
import { attestCriteria } from "./attest.ts";
import { draftPlan, examinePlan, type Proposal } from "./planner.ts";
import { isPlanned, notePursuit, pursuitOf } from "./record.ts";

/** Why `run` ended. Only `stop` means that the goal is met. */
export type Ending = "stop" | "unconfirmed" | "needs-you" | "no-progress" | "budget" | "interrupted";

/** What pursuing a goal needs from whoever started it. */
export interface Pursuer {
  signal: AbortSignal;
  tell(line: string): void;
  /** Whether to carry a plan out, or else what to change in it. */
  confirm(proposal: Proposal): Promise<boolean | { wish: string }>;
  /** The user's answer to an agent's question, if there is one now. */
  answer(question: Message): Promise<string | undefined>;
  /** Supervises the team until it settles. */
  work(): Promise<Settled>;
}

const MOST_IDLE_ROUNDS = 2;

/** The reasons to continue that more work can clear. */
const PLANNABLE = ["no-criteria", "criterion", "test", "missing-layer", "open-task"];

function basisOf(state: State): number {
  return state.count(TASKS) + state.count(CRITERIA);
}

/** The plan that was paid for and not confirmed, unless the team has changed since. */
async function pendingPlan(team: Team): Promise<Proposal | undefined> {
  const text = await team.read((state) => {
    const { pending } = pursuitOf(state);
    return pending?.basis === basisOf(state) ? pending.text : undefined;
  });
  try {
    return text === undefined ? undefined : await examinePlan(team, text);
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== "invalid-plan") throw error;
  }
}

/** Gets a plan, and applies it once it is confirmed. Says whether it was. */
async function plan(team: Team, missing: readonly string[], { signal, tell, confirm }: Pursuer): Promise<boolean> {
  const who = team.identity();
  let proposal = await pendingPlan(team) ?? await draftPlan(team, { missing, signal, tell });
  while (true) {
    const { text } = proposal;
    await team.write(who, (draft) => {
      const pending = { text, basis: basisOf(draft) };
      if (pursuitOf(draft).pending?.text !== text) notePursuit(draft, "propose", "a plan awaits the user", { pending });
    });
    const answer = await confirm(proposal);
    signal.throwIfAborted();
    if (answer === false) return false;
    if (answer === true) break;
    proposal = await draftPlan(team, { missing, revision: { text, wish: answer.wish }, signal, tell });
  }
  const { added } = await applyPlanText(team, who, { name: "plan", text: proposal.text }, { replan: true });
  await team.write(who, (draft) => notePursuit(draft, "confirm", `tasks added: ${added.length}`, { pending: null }));
  return true;
}

/** Makes sure that the team has a plan for its goal. Says whether it has. */
export async function ensurePlan(team: Team, pursuer: Pursuer): Promise<boolean> {
  return await team.read(isPlanned) || plan(team, [], pursuer);
}

/** Works until nothing more can start, even with the answers that the user gives on the way. */
async function workAndAnswer(team: Team, { work, answer }: Pursuer): Promise<Settled> {
  while (true) {
    const settled = await work();
    let hasAnswers = false;
    for (const question of settled.interrupted || settled.budget ? [] : await team.read(openQuestions)) {
      const text = await answer(question);
      if (text) await team.write(team.identity(), (draft) => sendMessage(draft, question.from, text));
      hasAnswers ||= !!text;
    }
    if (!hasAnswers) return settled;
  }
}

/** Judges the base. `findings` tell the planner what went wrong in more words than the reasons do. */
async function assess(team: Team, allDone: boolean, { signal, tell }: Pursuer): Promise<[Reason[], string[]]> {
  tell("Verifying the base");
  const { results, passed } = await verify(team, team.identity(), { signal });
  const red = Map.groupBy(results.filter(({ executed }) => executed.outcome !== "pass"), (it) => it.executed.command);
  const findings = [...red.values()].map((same) =>
    `${same.map(({ id }) => id).join(", ")} ${describeRed(team, same[0].executed)}`
  );
  // An attestation never goes stale, so it waits for code that nothing else will change.
  if (allDone && passed) findings.push(...await attestCriteria(team, signal));
  const blocked = await team.read((state) => state.list(TASKS, { status: "blocked", limit: 20 }));
  findings.push(...blocked.map(({ key, ref, feedback }) => `${key ?? ref} is blocked: ${feedback?.slice(-4000)}`));
  return [await stopReasons(team, { replay: true, limit: 0 }), findings];
}

/** Whether something waits that no plan can move: a person, or an agent that cannot be launched. */
function waitsForUser(state: State): boolean {
  const isStranded = state.count(TASKS, { status: OPEN }) > 0 && state.count(TASKS, { status: "blocked" }) === 0;
  return isStranded || needsOf(state, state.list(AGENTS)).some(({ kind }) => kind !== "blocked");
}

async function rounds(team: Team, pursuer: Pursuer): Promise<Ending> {
  if (!await ensurePlan(team, pursuer)) return "unconfirmed";
  for (let fewest = Infinity, idle = 0;;) {
    const settled = await workAndAnswer(team, pursuer);
    if (settled.interrupted) return "interrupted";
    if (settled.budget && !settled.allDone) return "budget";
    if (!settled.allDone && await team.read(waitsForUser)) return "needs-you";
    const [reasons, findings] = await assess(team, settled.allDone, pursuer);
    if (reasons.length === 0) return "stop";
    if (reasons.some(({ code }) => !PLANNABLE.includes(code))) return "needs-you";
    // Landing tasks is no progress by itself, or a planner could go on for ever.
    idle = reasons.length < fewest ? 0 : idle + 1;
    fewest = Math.min(fewest, reasons.length);
    if (idle >= MOST_IDLE_ROUNDS) return "no-progress";
    if (await team.read((state) => budgetStop(state))) return "budget";
    const missing = reasons.slice(0, 50).map(({ message }) => message);
    for (const message of missing) pursuer.tell(`CONTINUE: ${message}`);
    if (!await plan(team, [...missing, ...findings], pursuer)) return "unconfirmed";
  }
}

/** Plans, works, verifies and plans again, until the team may stop or cannot go on. */
export async function pursue(team: Team, pursuer: Pursuer): Promise<Ending> {
  const started = team.host.now().getTime();
  try {
    return await rounds(team, pursuer);
  } catch (error) {
    if (error instanceof Refusal && error.code === "budget-spent") return "budget";
    throw error;
  } finally {
    const spent = Math.max(0, team.host.now().getTime() - started);
    // A damaged ledger takes no record, and that must not hide the ending which says so.
    await team.write(team.identity(), (draft) => {
      notePursuit(draft, "pause", "", { elapsedMs: pursuitOf(draft).elapsedMs + spent });
    }).catch(() => {});
  }
}
