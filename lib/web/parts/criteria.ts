import { CRITERIA } from "../../engine/criteria.ts";
import type { Backing } from "../../engine/proof.ts";
import { criterionStanding, testStanding } from "../../engine/standing.ts";
import { type Reason, reasonsToContinue } from "../../engine/stop.ts";
import { TEST_RECORDS } from "../../engine/test-records.ts";
import type { Team } from "../../store/team.ts";
import { baseFingerprint } from "../../workflow/fingerprint.ts";
import { type Shown, withOutput } from "./evidence.ts";
import { ROOM, shortenAll } from "./shorten.ts";

const CLAIMS_SHOWN = 60;

/** A criterion or a test record. */
export interface Claim {
  id: string;
  text: string;
  owner: string;
  standing: string;
  command: string | null;
  evidence: Shown[];
}

/** How the team stands against STOP. The ledger is not replayed for it, as it is by `teamwork loop`. */
export interface Standing {
  reasons: Reason[];
  criteria: Claim[];
  tests: Claim[];
  omitted: { criteria: number; tests: number };
}

type Recorded = Omit<Claim, "evidence"> & Backing;

function shown(team: Team, records: readonly Recorded[]): Claim[] {
  const holds = ({ standing }: Recorded): number => Number(standing === "verified" || standing === "passing");
  return records.toSorted((a, b) => holds(a) - holds(b)).slice(0, CLAIMS_SHOWN)
    .map(({ id, text, owner, standing, command, executed, attested }) => (
      { id, text, owner, standing, command, evidence: withOutput(team, [executed, attested]) }
    ));
}

/** What still blocks STOP, and each criterion and test record with its evidence. Those that do not hold come first. */
export async function criteria(team: Team): Promise<Standing> {
  const base = await baseFingerprint(team);
  const all = await team.read((state) => ({
    reasons: reasonsToContinue(state, base),
    criteria: state.list(CRITERIA).map((one) => (
      { ...one, command: one.check, standing: criterionStanding(state, one, base) }
    )),
    tests: state.list(TEST_RECORDS).map((one) => (
      { ...one, text: `${one.layer} tests of ${one.area}`, standing: testStanding(one, base) }
    )),
  }));
  const [criteria, tests] = [shown(team, all.criteria), shown(team, all.tests)];
  const omitted = { criteria: all.criteria.length - criteria.length, tests: all.tests.length - tests.length };
  return shortenAll({ reasons: all.reasons, criteria, tests, omitted }, ROOM.text);
}
