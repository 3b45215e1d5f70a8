import type { Fields } from "../engine/state.ts";
import { type Dependency, satisfies } from "../engine/task.ts";
import type { IndexDatabase } from "./index-database.ts";

/** A task's dependencies. A record that was edited may hold anything there. */
function dependenciesOf(task: Fields | undefined): Dependency[] {
  if (!Array.isArray(task?.deps)) return [];
  return task.deps.filter((dep) => typeof dep?.task === "string" && typeof dep.until === "string");
}

/** Keeps the edges between tasks, how many each still waits for, and how many `todo` tasks of each role wait. */
export class Readiness {
  readonly #database: IndexDatabase;
  readonly #waitingByRole = new Map<string, number>();

  constructor(database: IndexDatabase) {
    this.#database = database;
  }

  /** Follows a change to a task, before its row is written. Returns how many of its dependencies are now unmet. */
  follow(ref: string, before: Fields | undefined, after: Fields | undefined): number {
    this.#tellDependants(ref, before?.status as string ?? null, after?.status as string ?? null);
    const sql = "SELECT waiting FROM records WHERE kind = 'task' AND id = ?";
    const wasUnmet = dependenciesOf(before).length > 0 ? this.#database.row<{ waiting: number }>(sql, ref)!.waiting : 0;
    const unmet = before?.deps === after?.deps ? wasUnmet : this.#relink(ref, before, after);
    this.#count(before, wasUnmet, -1);
    this.#count(after, unmet, 1);
    return unmet;
  }

  /** Writes out the counts, which are held back during a bulk write. */
  flush(): void {
    for (const [role, delta] of this.#waitingByRole) {
      const sql = "INSERT INTO waiting VALUES(?, ?) ON CONFLICT DO UPDATE SET n = n + excluded.n";
      if (delta !== 0) this.#database.run(sql, role, delta);
    }
    this.#waitingByRole.clear();
  }

  #count(task: Fields | undefined, unmet: number, delta: number): void {
    if (task?.status !== "todo" || unmet === 0) return;
    const role = String(task.role);
    this.#waitingByRole.set(role, (this.#waitingByRole.get(role) ?? 0) + delta);
  }

  #tellDependants(ref: string, before: string | null, after: string | null): void {
    for (const until of ["done", "review", "started"] as const) {
      const delta = Number(satisfies(until, before)) - Number(satisfies(until, after));
      if (delta === 0) continue;
      const sql = `UPDATE records SET waiting = waiting + ? WHERE kind = 'task'
        AND id IN (SELECT task FROM edges WHERE target = ? AND until = ?) RETURNING role, status, waiting`;
      for (const dependant of this.#database.rows<Fields & { waiting: number }>(sql, delta, ref, until)) {
        this.#count(dependant, dependant.waiting - delta, -1);
        this.#count(dependant, dependant.waiting, 1);
      }
    }
  }

  #relink(ref: string, before: Fields | undefined, after: Fields | undefined): number {
    const database = this.#database;
    for (const dep of dependenciesOf(before)) {
      database.run("DELETE FROM edges WHERE target = ? AND task = ?", dep.task, ref);
    }
    return dependenciesOf(after).filter((dep) => {
      database.run("REPLACE INTO edges VALUES(?, ?, ?)", dep.task, ref, dep.until);
      const sql = "SELECT status FROM records WHERE kind = 'task' AND id = ?";
      return !satisfies(dep.until, database.row<{ status: string }>(sql, dep.task)?.status ?? null);
    }).length;
  }
}
