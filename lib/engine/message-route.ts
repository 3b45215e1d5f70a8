import { type Message, sendMessage } from "./message.ts";
import { ownTask, reopenTask } from "./own-task.ts";
import { Refusal } from "./refusal.ts";
import { type Agent, agentId, AGENTS, findAgent, requireAgent } from "./roster.ts";
import { RUNS } from "./run.ts";
import { harnessOf } from "./staffing.ts";
import { type Draft, patch, type State } from "./state.ts";
import type { Task } from "./task.ts";
import { teamRecord } from "./team.ts";

/** A message on its way. */
export interface Letter {
  to: string;
  text: string;
  /** In place of the actor: an agent of another team, or a watcher. */
  from?: string;
  /** For one to the user: whether the sender waits for an answer, and the task that then waits. */
  question?: boolean;
  task?: string | null;
  /** It asks for more work on the recipient's own task, as every message of the user does. */
  isFollowUp?: boolean;
}

/** A stored message, and how it reaches its recipient. */
export interface Routed {
  message: Message;
  /** `steer`: into a live run. `resume`: the recipient is launched for it. `inbox`: it waits until it is read. */
  route: "steer" | "resume" | "inbox";
  /** The task that was reopened for it. */
  reopened: string | null;
}

/** The roster's spelling of a recipient. `leader` is the user, unless an agent has that name. */
export function recipientName(state: State, typed: string): string {
  const isUser = typed.toLowerCase() === "user" || (typed.toLowerCase() === "leader" && !findAgent(state, typed));
  return isUser ? "user" : requireAgent(state, typed).name;
}

/** Stops an agent, or lets it be launched again. */
export function setStopped(draft: Draft, { name, role, stopped: was }: Agent, stopped: boolean): void {
  if (was === stopped) return;
  const entry = { action: stopped ? "agent.stop" : "agent.resume", target: name, role };
  draft.record(entry, patch(AGENTS, agentId(name), { stopped }));
}

function refuseUnreachable(state: State, agent: string, { ref, role, id, status }: Task): void {
  const team = teamRecord(state).name;
  if (status === "todo") {
    const hint = `It starts once what it waits for is done. Launch the team with: teamwork teams start ${team}`;
    throw new Refusal("pending", `${agent} is pending, so it has no session to take a message`, hint);
  }
  if (status !== "dropped") return;
  const hint = `Bring it back with: teamwork task set ${role} ${id} --status todo --team ${team}`;
  throw new Refusal("task-closed", `${ref}, the task of ${agent}, was dropped`, hint);
}

/** Stores a message and readies its recipient for it. Only the user's word undoes a stop. */
export function routeMessage(draft: Draft, { to, text, from, question, task, isFollowUp }: Letter): Routed {
  const name = recipientName(draft, to);
  if (name === "user") {
    return { message: sendMessage(draft, name, text, { from, question, task }), route: "inbox", reopened: null };
  }
  const agent = requireAgent(draft, name);
  const isUser = draft.actor.role === "user";
  const isLaunchable = harnessOf(draft, agent) !== null;
  const own = isLaunchable ? ownTask(draft, name) : undefined;
  const subject = isUser || isFollowUp ? own : undefined;
  // One that was stopped before it began becomes pending again.
  if (subject && !(agent.stopped && subject.status === "todo")) refuseUnreachable(draft, name, subject);
  if (isUser) setStopped(draft, agent, false);
  const reopens = subject !== undefined && ["done", "blocked", "review"].includes(subject.status);
  if (reopens) reopenTask(draft, subject);
  // A colleague's note to an agent that has yet to start comes with its brief.
  const wakes = own?.status !== "todo";
  const message = sendMessage(draft, name, text, { from, wakes, task: subject?.ref });
  const isHeard = isLaunchable && wakes && (isUser || !agent.stopped);
  const isRunning = draft.count(RUNS, { agent: name, status: "running" }) > 0;
  return {
    message,
    route: !isHeard ? "inbox" : isRunning ? "steer" : "resume",
    reopened: reopens ? subject.ref : null,
  };
}
