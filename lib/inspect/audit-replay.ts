import { runChecks } from "../checks/run-checks.ts";
import { sample } from "../engine/text.ts";
import { findCommit } from "../git/revisions.ts";
import type { Team } from "../store/team.ts";
import { gitOf } from "../workflow/team-git.ts";
import type { Claim } from "./claims.ts";
import { type AuditFinding, finding } from "./finding.ts";

/** How a long replay is watched and ended. */
export interface ReplayOptions {
  signal: AbortSignal;
  progress(line: string): void;
}

/** Runs each claimed command afresh, once for each revision. */
export async function replayClaims(
  team: Team,
  claims: readonly Claim[],
  { signal, progress }: ReplayOptions,
): Promise<{ findings: AuditFinding[]; replayed: number }> {
  const git = gitOf(team);
  const findings: AuditFinding[] = [];
  let replayed = 0;
  for (const same of Map.groupBy(claims, ({ command, revision }) => `${revision}\0${command}`).values()) {
    const [{ command, revision, subject }] = same;
    const others = [...new Set(same.map((claim) => claim.subject))].slice(1);
    const also = others.length > 0 ? ` (also claimed by ${sample(others, 4)})` : "";
    const commit = revision &&
      await findCommit(git, revision);
    if (!commit) {
      const why = revision ? `${revision} is not a commit here` : "it names no revision";
      findings.push(finding("not-replayed", subject, `${why}: ${command}${also}`));
      continue;
    }
    progress(`replaying ${subject} at ${commit.slice(0, 7)}: ${command}`);
    const [{ outcome }] = await runChecks(team, { commands: [command], commit, reuse: false, signal });
    replayed++;
    if (outcome === "pass") continue;
    const message = `claims a pass at ${commit.slice(0, 7)}, but the result is ${outcome}: ${command}${also}`;
    findings.push(finding("not-reproduced", subject, message));
  }
  return { findings, replayed };
}
