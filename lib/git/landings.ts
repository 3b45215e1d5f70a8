import type { TeamRecord } from "../engine/team.ts";
import type { Git } from "./git.ts";

type TeamMark = Pick<TeamRecord, "name" | "created">;

/** A commit that a landing put on the base: a merge, a squash, or the records that follow them. */
export interface LandingCommit {
  commit: string;
  parents: string[];
  team: string;
  /** When that team was set up, which tells it from an earlier one of the same name. */
  created: string;
  /** The task's ref; `null` for a commit of records. */
  task: string | null;
  /** The head of the team's ledger when the commit was made. */
  ledger: { n: number; hash: string };
}

/** The trailers that mark a landing and anchor the ledger in git. */
export function landingTrailers(
  team: TeamMark,
  ledger: LandingCommit["ledger"],
  task?: string,
): Record<string, string> {
  return {
    ...task ? { "Teamwork-Task": task } : {},
    "Teamwork-Team": team.name,
    "Teamwork-Since": team.created,
    "Teamwork-Ledger": `${ledger.n}:${ledger.hash}`,
  };
}

function parseLanding(entry: string): LandingCommit[] {
  const [commit, ...parents] = entry.slice(0, entry.indexOf("\n")).trim().split(" ");
  const trailers = entry.trimEnd().split("\n\n").at(-1)!;
  const value = (name: string): string | undefined => new RegExp(`^Teamwork-${name}: (.+)$`, "m").exec(trailers)?.[1];
  const [team, created, [, n, hash] = []] = [
    value("Team"),
    value("Since"),
    /^(\d+):(\w+)$/.exec(value("Ledger") ?? "") ?? [],
  ];
  if (!team || !created || !hash) return [];
  return [{ commit, parents, team, created, task: value("Task") ?? null, ledger: { n: Number(n), hash } }];
}

/** The landings on a local branch, newest first: of every team, or of one. */
export async function landingCommits(
  git: Git,
  base: string,
  { team }: { team?: TeamMark } = {},
): Promise<LandingCommit[]> {
  const wanted = team ? `Teamwork-Since: ${team.created}` : "Teamwork-Ledger: ";
  const options = ["-z", "--format=%H %P%n%B", "--no-show-signature", "--fixed-strings", `--grep=${wanted}`];
  const log = await git.ask(["log", ...options, `refs/heads/${base}`, "--"]) ?? "";
  return log.split("\0").filter(Boolean).flatMap(parseLanding).filter((landing) => !team || isOfTeam(landing, team));
}

/** Whether this very team made the landing. */
export function isOfTeam(landing: LandingCommit, team: TeamMark): boolean {
  return landing.team === team.name && landing.created === team.created;
}
