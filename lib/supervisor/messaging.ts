import { type Identity, SYSTEM } from "../engine/actor.ts";
import { devicePoolOf } from "../engine/device-pool.ts";
import { type Letter, type Routed, routeMessage } from "../engine/message-route.ts";
import { type Message, MESSAGES } from "../engine/message.ts";
import { ownTask } from "../engine/own-task.ts";
import { findAgent } from "../engine/roster.ts";
import { harnessOf } from "../engine/staffing.ts";
import { teamRecord } from "../engine/team.ts";
import { exists } from "../platform/files.ts";
import type { Team } from "../store/team.ts";
import { followTeam } from "./follow.ts";
import { ensureSupervisor } from "./presence.ts";
import { assertUsable, poolDevice } from "./readiness.ts";

/** The full address of the launched agent that runs us, if it is neither a member nor the leader of this team. */
async function outsiderAddress(team: Team): Promise<string | undefined> {
  const { TEAMWORK_AGENT: agent, TEAMWORK_TEAM: home, TEAMWORK_PROJECT: project = team.project } = team.host.env;
  if (!agent || !home) return undefined;
  const { parent } = await team.read(teamRecord);
  const belongs = project === team.project && (home === team.name || (parent?.team === home && parent.agent === agent));
  return belongs ? undefined : `${project}::${home}/${agent}`;
}

/** Refuses a recipient that could not be launched, and puts a removed worktree back where its session expects it. */
export async function readyRecipient(team: Team, name: string): Promise<void> {
  const [choice, task, pool] = await team.read((state) => {
    const agent = findAgent(state, name);
    return [agent && harnessOf(state, agent), agent && ownTask(state, agent.name), devicePoolOf(state)] as const;
  });
  if (!choice) return;
  const { env } = team.host;
  assertUsable({ ...choice, device: choice.device ?? poolDevice(pool, env) }, env);
  if (!task?.branch || !task.worktree || task.mergeCommit || exists(task.worktree)) return;
  const { acquireWorktree } = await import("../checks/worktree-pool.ts");
  await acquireWorktree(team, { branch: task.branch, startPoint: `refs/heads/${task.base}`, path: task.worktree });
}

/** Stores a message, and sees to it that a supervisor delivers it. */
export async function deliver(team: Team, who: Identity, letter: Letter): Promise<Routed> {
  const outsider = await outsiderAddress(team);
  if (!who.launchedAs) await readyRecipient(team, letter.to);
  const routed = outsider
    ? await team.write(SYSTEM, (draft) => routeMessage(draft, { to: letter.to, text: letter.text, from: outsider }))
    : await team.write(who, (draft) => routeMessage(draft, letter));
  if (routed.route !== "inbox") ensureSupervisor(team);
  return routed;
}

/** The message once it is answered, or as it stands when the signal ends the wait. */
export async function awaitAnswer(team: Team, message: Message, signal: AbortSignal): Promise<Message> {
  for await (const _ of followTeam(team, { signal })) {
    message = await team.read((state) => state.get(MESSAGES, message.id)!);
    if (message.status === "answered") break;
  }
  return message;
}
