import type { Letter, Routed } from "../../engine/message-route.ts";
import { EXIT } from "../../engine/refusal.ts";
import type { Team } from "../../store/team.ts";
import { awaitAnswer, deliver } from "../../supervisor/messaging.ts";
import type { Io } from "../_core/command.ts";
import { integer, optional } from "../_core/fields.ts";
import { block, type Lines, paintState } from "../_core/lines.ts";

/** The options of every command that sends a message. */
export const SEND_FIELDS = {
  wait: optional(integer("Wait up to this many seconds for the answer; exit 3 without one", 1)),
};

/** A message that was sent. */
export interface Sent extends Routed {
  team: string;
  /** The sender waited for an answer in vain. */
  timedOut: boolean;
}

/** Sends a message, and waits for its answer if asked to. */
export async function send(team: Team, input: Letter & { by?: string; wait?: number }, io: Io): Promise<Sent> {
  const { by, wait, ...letter } = input;
  const routed = await deliver(team, team.identity({ by }), letter);
  if (wait === undefined) return { ...routed, team: team.name, timedOut: false };
  const signal = AbortSignal.any([AbortSignal.timeout(wait * 1000), io.interrupted()]);
  const message = await awaitAnswer(team, routed.message, signal);
  return { ...routed, message, team: team.name, timedOut: message.status !== "answered" };
}

const ROUTES = {
  steer: "it goes to the live run, or follows it",
  resume: "it resumes the agent",
  inbox: "it waits in the inbox",
};

/** How a message stands, with its answer if it has one. */
export function sentLines({ message: { id, agent, status, answer }, route, reopened, team }: Sent): Lines {
  const head = `${id} to ${agent}: ${paintState(status)}`;
  if (answer !== null) return [head, ...block(answer)];
  return [
    `${head}; ${ROUTES[route]}${reopened ? `, and ${reopened} is open again` : ""}`,
    agent !== "user" && `This is not its reply. Follow it with: teamwork inbox ${team}/${agent}`,
  ];
}

/** 3 if the answer that was waited for did not come. */
export function sentExitCode({ timedOut }: Sent): number {
  return timedOut ? EXIT.nothing : EXIT.ok;
}
