import type { Task } from "./task.ts";

type Named = Pick<Task, "role" | "id">;

/** The command with which a task's author submits it. */
export function selfcheckCommand({ role, id }: Named): string {
  return `teamwork selfcheck ${role} ${id} --note NOTE`;
}

/** The command with which someone else passes a task. */
export function reviewCommand({ role, id }: Named): string {
  return `teamwork review ${role} ${id} --by REVIEWER --result pass --evidence TEXT`;
}
