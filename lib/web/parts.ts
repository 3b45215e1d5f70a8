import { agent } from "./parts/agent.ts";
import { board } from "./parts/board.ts";
import { cost } from "./parts/cost.ts";
import { criteria } from "./parts/criteria.ts";
import { diff } from "./parts/diff.ts";
import { graph } from "./parts/graph.ts";
import { output } from "./parts/output.ts";
import { activity, status } from "./parts/status.ts";
import { task, trace } from "./parts/task.ts";
import { timeline } from "./parts/timeline.ts";

/** What a page is about, and how the user has narrowed it. */
export interface Query {
  task?: string;
  agent?: string;
  run?: string;
  search?: string;
  role?: string;
}

/** The parts that pages are made of, cheapest first. Each is bounded, however large the team. */
export const PARTS = { status, task, agent, output, activity, board, timeline, cost, criteria, diff, trace, graph };

export type PartName = keyof typeof PARTS;

/** The data of each part. */
export type Parts = { [Name in PartName]: Awaited<ReturnType<(typeof PARTS)[Name]>> };

/** The parts that can change while the ledger does not. */
export const LIVE_PARTS: readonly PartName[] = ["status", "output"];
