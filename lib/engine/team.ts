import type { HarnessChoice } from "./harness-choice.ts";
import type { Mode } from "./mode.ts";
import { type Kind, kind, type State } from "./state.ts";

/** Limits on what a team's runs may spend in all. */
export interface Budget {
  microUsd: number | null;
  tokens: number | null;
  runs: number | null;
}

/** The one record that describes the team itself. */
export interface TeamRecord {
  name: string;
  /** The version of the ledger's record format. */
  format: number;
  created: string;
  goal: string;
  /** Whether the project is a git repository. */
  git: boolean;
  /** Whether landings commit `AGENTS.md` and `docs/Team/`. Otherwise those stay in the team folder. */
  docs: boolean;
  /** The harness of every agent that has none of its own or of its role. */
  harness: HarnessChoice | null;
  budget: Budget;
  /** The agent that leads this team from another one, the widest mode that it may hand on, and those above it. */
  parent: { team: string; agent: string; mode: Mode; above?: { team: string; agent: string }[] } | null;
}

export const FORMAT = 1;
export const TEAM_ID = "team";

export const NEW_TEAM: Omit<TeamRecord, "name" | "format" | "created" | "git" | "docs"> = {
  goal: "",
  harness: null,
  budget: { microUsd: null, tokens: null, runs: null },
  parent: null,
};

export const TEAM: Kind<TeamRecord> = kind<TeamRecord>("team", NEW_TEAM);

/** The team's own record, which every opened team has. */
export function teamRecord(state: State): TeamRecord {
  return state.get(TEAM, TEAM_ID)!;
}
