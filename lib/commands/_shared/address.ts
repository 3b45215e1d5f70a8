import { EXIT, Refusal } from "../../engine/refusal.ts";
import type { Team } from "../../store/team.ts";
import { openRecovered } from "../../workflow/open-team.ts";
import type { Context } from "../_core/command.ts";

/** The team and the name that `AGENT`, `TEAM/AGENT` or `WORKSPACE::TEAM/AGENT` stands for. */
export async function openAddress(context: Context, address: string): Promise<{ team: Team; name: string }> {
  const match = /^(?:(?:(.+)::)?([^/:]+)\/)?([^/:]+)$/s.exec(address);
  if (!match) {
    const hint = "Write AGENT, TEAM/AGENT or WORKSPACE::TEAM/AGENT.";
    throw new Refusal("bad-address", `"${address}" is not an agent's address`, hint, EXIT.usage);
  }
  const [, project = context.selection.project, team, name] = match;
  return { team: await (team ? openRecovered(context.host, { project, team }) : context.team()), name };
}
