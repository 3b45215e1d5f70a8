import { unmetDependencies } from "../../engine/dependencies.ts";
import type { Filter, State } from "../../engine/state.ts";
import { awaitsLanding, type Status, summarise, type Task, TASKS, type TaskSummary } from "../../engine/task.ts";
import type { Team } from "../../store/team.ts";
import { ROOM, shortenAll } from "./shorten.ts";

const CARDS_SHOWN = 50;

const COLUMNS: { name: string; status: Status[]; order: Filter["order"] }[] = [
  { name: "To do", status: ["todo"], order: "priority" },
  { name: "In progress", status: ["doing", "selfcheck"], order: "priority" },
  { name: "In review", status: ["review"], order: "priority" },
  { name: "Blocked", status: ["blocked"], order: "priority" },
  { name: "Closed", status: ["done", "dropped"], order: "newest" },
];

/** A task on the board. */
export interface Card extends TaskSummary, Pick<Task, "attempts" | "feedback" | "mergeCommit"> {
  approved: boolean;
  /** How many prerequisites hold it back. */
  waitsFor: number;
}

/** The first cards of one stage, and how many it has in all. */
export interface Column {
  name: string;
  status: Status;
  cards: Card[];
  total: number;
}

function card(state: State, task: Task): Card {
  const { attempts, feedback, mergeCommit } = task;
  const waitsFor = task.status === "todo" ? unmetDependencies(state, task).length : 0;
  return { ...summarise(task), attempts, feedback, mergeCommit, approved: awaitsLanding(task), waitsFor };
}

/** The tasks by stage, of one role or with a part of their title if asked. */
export function board(team: Team, { role, search }: { role?: string; search?: string }): Promise<Column[]> {
  return team.read((state) =>
    COLUMNS.map(({ name, status, order }) => {
      const filter = { status, role: role || undefined, titleContains: search || undefined };
      const cards = state.list(TASKS, { ...filter, order, limit: CARDS_SHOWN }).map((task) => card(state, task));
      return { name, status: status[0], cards: shortenAll(cards, ROOM.line), total: state.count(TASKS, filter) };
    })
  );
}
