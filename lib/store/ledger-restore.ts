import { Refusal } from "../engine/refusal.ts";
import { exists, unlessMissing } from "../platform/files.ts";
import { partedCopy, retireKeptLedger, scanCopy } from "./kept-ledger.ts";
import { createTeamFolder } from "./layout.ts";
import { wholeLedger } from "./catch-up.ts";
import { writeHead } from "./ledger-file.ts";
import { scanLedger } from "./ledger-scan.ts";
import { setAside } from "./set-aside.ts";
import type { Team } from "./team.ts";

/** What a restore did. */
export interface Restored {
  team: string;
  records: number;
  /** Where the ledger that was given up now is: the one that was in the way, or with `discard`, the kept one. */
  setAside: string | null;
}

function nothingKept(team: Team): Refusal {
  const message = `git's directory holds no other ledger of team ${team.name}`;
  const hint =
    "The kept ledger is the same file, so it outlives a deletion or a replacement, but not an edit in place.\n" +
    "Check the ledger with: teamwork ledger verify";
  return new Refusal("nothing-to-restore", message, hint);
}

/** Puts the ledger that git's directory kept back in the team's folder. Whatever was there is set aside. */
export async function restoreLedger(team: Team): Promise<Restored> {
  const { paths } = team;
  if (!partedCopy(paths)) throw nothingKept(team);
  createTeamFolder(paths);
  const restored = await team.locked(async () => {
    const copy = partedCopy(paths);
    if (!copy) throw nothingKept(team);
    const { end } = await scanCopy(copy);
    const range = await wholeLedger(paths);
    const own = await scanLedger(paths.ledger, range);
    if (own.damage.length === 0 && own.end.n >= end.n) {
      const hint = "Nothing was changed.";
      throw new Refusal("nothing-to-restore", `the ledger of team ${team.name} verifies and lacks nothing`, hint);
    }
    const aside = exists(paths.ledger) ? setAside(paths, "Ledger.jsonl") : null;
    Deno.linkSync(copy.path, paths.ledger);
    // A head that lies beyond the kept ledger stays, so that the records between are reported as lost.
    if (end.n >= (range.head?.n ?? 0)) writeHead(paths, end);
    return { team: team.name, records: end.n, setAside: aside };
  });
  await team.read(() => {});
  return restored;
}

/** Gives up the kept ledger of a team whose own is gone, so that the team can start afresh. */
export async function discardKeptLedger(team: Team): Promise<Restored> {
  const copy = partedCopy(team.paths);
  if (!copy) throw nothingKept(team);
  const { end } = await scanCopy(copy);
  if (!exists(team.paths.ledger)) unlessMissing(() => Deno.removeSync(team.paths.head));
  return { team: team.name, records: end.n, setAside: retireKeptLedger(team.paths)! };
}
