import { CRITERIA } from "../../engine/criteria.ts";
import type { Evidence } from "../../engine/evidence.ts";
import { policyOf } from "../../engine/policy.ts";
import type { Backing } from "../../engine/proof.ts";
import type { Total } from "../../engine/run.ts";
import { totalOf } from "../../engine/run-record.ts";
import { criterionStanding, testStanding } from "../../engine/standing.ts";
import type { State } from "../../engine/state.ts";
import { TASKS } from "../../engine/task.ts";
import { teamRecord } from "../../engine/team.ts";
import { TEST_RECORDS } from "../../engine/test-records.ts";
import type { Team } from "../../store/team.ts";
import { baseFingerprint } from "../../workflow/fingerprint.ts";
import { pursuitOf } from "./record.ts";

const MOST_LANDED = 50;

/** What a team has to show for its goal. */
export interface GoalReport extends Total {
  team: string;
  goal: string;
  base: string | null;
  /** The latest landings, oldest first. */
  landed: { ref: string; title: string; commit: string; reviewer: string | null }[];
  omitted: number;
  /** The criteria, then the test records. */
  criteria: { id: string; text: string; status: string; evidence: Evidence | null }[];
  elapsedMs: number;
}

function evidenceOf(command: string | null, { executed, attested }: Backing): Evidence | null {
  return command === null ? attested ?? executed : executed;
}

function reportOf(state: State, base: string): GoalReport {
  const { name, goal } = teamRecord(state);
  const landed = state.list(TASKS, { status: "done" }).flatMap(({ ref, title, mergeCommit: commit, verdict }) =>
    commit === null ? [] : { ref, title, commit, reviewer: verdict?.by ?? null }
  );
  return {
    team: name,
    goal,
    base: policyOf(state).base,
    landed: landed.slice(-MOST_LANDED),
    omitted: Math.max(0, landed.length - MOST_LANDED),
    criteria: [
      ...state.list(CRITERIA).map((it) => (
        { id: it.id, text: it.text, status: criterionStanding(state, it, base), evidence: evidenceOf(it.check, it) }
      )),
      ...state.list(TEST_RECORDS).map((it) => (
        {
          id: it.id,
          text: `${it.layer} tests of ${it.area}`,
          status: testStanding(it, base),
          evidence: evidenceOf(it.command, it),
        }
      )),
    ],
    elapsedMs: pursuitOf(state).elapsedMs,
    ...totalOf(state),
  };
}

/** Sums up the team's work on its goal. Evidence for code that has changed since is given as stale. */
export async function goalReport(team: Team): Promise<GoalReport> {
  const base = await baseFingerprint(team);
  return team.read((state) => reportOf(state, base));
}
