import { basename } from "pathe";
import { resolveActor } from "../../engine/actor.ts";
import { teamName } from "../../engine/names.ts";
import { Refusal } from "../../engine/refusal.ts";
import { requireAgent } from "../../engine/roster.ts";
import { RUNS } from "../../engine/run.ts";
import { harnessOf } from "../../engine/staffing.ts";
import type { TeamRecord } from "../../engine/team.ts";
import type { Host } from "../../platform/host.ts";
import { defaultTeamName, findProject, setCurrentTeam } from "../../store/locate.ts";
import { openTeam } from "../../store/open.ts";
import { Team } from "../../store/team.ts";
import { parentsOf } from "../../supervisor/parent-budgets.ts";

const MOST_LEVELS = 4;

/** A launched agent that is to lead a child team. */
export interface Leader {
  /** Its own team. */
  home: Team;
  parent: NonNullable<TeamRecord["parent"]>;
  /** Where it works, and so where its team does. */
  cwd: string;
}

function cannotLead(message: string, hint = "Do the work with the agents that there are."): Refusal {
  return new Refusal("cannot-lead", message, hint);
}

/** The launched agent that runs us, if one does. Refuses one that may not lead a team in this folder. */
export async function findLeader(host: Host, workspace: string): Promise<Leader | undefined> {
  if (!host.env.TEAMWORK_AGENT) return undefined;
  const home = await openTeam(host);
  if (findProject(workspace) !== home.project) {
    throw cannotLead("a child team belongs to its leader's project", "Leave out --workspace.");
  }
  const parents = await parentsOf(home);
  if (parents.length + 1 >= MOST_LEVELS) throw cannotLead(`teams nest at most ${MOST_LEVELS} deep`);
  const above = parents.map(({ team, agent }) => ({ team: team.name, agent }));
  return home.read((state) => {
    const agent = requireAgent(state, resolveActor(state, home.identity()).name);
    const choice = harnessOf(state, agent);
    if (!choice || agent.stopped) throw cannotLead(`${agent.name} is not running, so it cannot lead a team`);
    const [run] = state.list(RUNS, { agent: agent.name, status: "running", limit: 1 });
    const parent = { team: home.name, agent: agent.name, mode: choice.mode, above };
    return { home, parent, cwd: run?.cwd ?? agent.cwd ?? host.cwd };
  });
}

/** Sees to it that a new child team does not change which team the user's commands act on. */
export function keepDefaultTeam({ home: { host, project } }: Leader, child: string): void {
  const usual = defaultTeamName(project);
  // This records what holds already, so it is not the launched agent's choice.
  if (usual) return setCurrentTeam(new Team({ ...host, env: {} }, project, usual));
  if (teamName(child).toLowerCase() !== teamName(basename(project)).toLowerCase()) return;
  throw cannotLead("a child team cannot have the project's name", "Name it with --team.");
}
