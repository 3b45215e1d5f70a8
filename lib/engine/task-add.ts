import { refuseLaunched } from "./actor.ts";
import { resolveDependencies } from "./dependencies.ts";
import { EXIT, Refusal } from "./refusal.ts";
import { laneOf } from "./roster.ts";
import { defined, type Draft, put } from "./state.ts";
import { holderFor } from "./task-claim.ts";
import { NEW_TASK, type Task, TASKS } from "./task.ts";
import { teamRecord } from "./team.ts";
import { requireLine } from "./text.ts";

/** What a new task is given. `role` may name an agent or an unstaffed role; `deps` are as typed. */
export type NewTask = Partial<Omit<Task, "ref" | "id" | "deps" | "created" | "updated">> & {
  role: string;
  title: string;
  deps?: readonly string[];
};

/** Refuses a key that could not be told from another kind of handle. */
export function validKey(key: string): string {
  if (/^[^\s,:@]{1,200}$/.test(key) && !/^T-\d+$/i.test(key)) return key;
  const hint = "A key has up to 200 characters, no space, comma, colon or @, and does not look like T-0001.";
  throw new Refusal("bad-key", `"${key}" cannot be a task's key`, hint, EXIT.usage);
}

/** Refuses a launched agent a new task that needs no verdict, under which it could land anything. */
export function refuseUnreviewed({ actor }: Draft, { review }: { review?: boolean }): void {
  if (review === false) refuseLaunched(actor, "add a task that needs no review");
}

/** Adds a task to its role's queue. It gets a branch of its own and lands, unless told otherwise or there is no git. */
export function addTask(draft: Draft, input: NewTask): Task {
  const role = laneOf(draft, input.role);
  refuseUnreviewed(draft, input);
  const [owner] = input.key ? draft.list(TASKS, { key: validKey(input.key) }) : [];
  if (owner) {
    throw new Refusal("duplicate-key", `the key "${input.key}" belongs to ${owner.ref}`, "Choose another key.");
  }
  const ref = draft.nextId(TASKS, `${role}:T`);
  const checkout = input.checkout ?? (teamRecord(draft).git ? "worktree" : "shared");
  const status = input.status ?? "todo";
  const claimedBy = input.claimedBy ? holderFor(draft, input.claimedBy, role) : null;
  const task: Task = {
    ref,
    ...NEW_TASK,
    ...defined(input),
    id: ref.slice(role.length + 1),
    role,
    key: input.key || null,
    title: requireLine(input.title, "the title"),
    priority: input.priority ?? "P2",
    status,
    deps: resolveDependencies(draft, input.deps ?? [], role),
    checkout,
    land: checkout === "worktree" && (input.land ?? true),
    claimedBy,
    authors: claimedBy && status === "doing" ? [claimedBy] : [],
    created: draft.now,
    updated: draft.now,
  };
  const detail = `[${task.priority}] ${task.title}`;
  draft.record({ action: "task.add", target: ref, role, detail }, put(TASKS, ref, task));
  return task;
}
