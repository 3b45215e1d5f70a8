import { listProcesses, type ProcessEntry, startedSince } from "./process-table.ts";
import { sleep } from "./wait.ts";

/** Names one process for good: a pid alone is reused. Safe to store as JSON. */
export type ProcessId = {
  pid: number;
  started: string;
  /** The mark that the descendants of a process from `spawnTree` carry in their environment. */
  tree?: string;
};

const GRACE_MS = 3000;
const KILL_WAIT_MS = 5000;

/**
 * Picks a tree's members from a process table: the root, whoever carries its mark, whoever is in `known`, and the
 * descendants of all those. `justExited` says that the root's pid cannot have served a stranger since, so that its
 * group and its orphans are ours even though it is gone.
 */
export function treeMembers(
  table: readonly ProcessEntry[],
  root: ProcessId,
  known: readonly ProcessId[] = [],
  justExited = false,
): ProcessEntry[] {
  const candidates = table.filter((entry) => startedSince(entry.started, root.started));
  const holder = table.find((entry) => entry.pid === root.pid);
  const pidIsOurs = holder ? holder.started === root.started : justExited;
  const members = new Set(
    candidates.filter((entry) =>
      (pidIsOurs && [entry.pid, entry.group, entry.parent].includes(root.pid)) ||
      known.some(({ pid, started }) => pid === entry.pid && started === entry.started) ||
      (root.tree !== undefined && entry.trees().split(",").includes(root.tree))
    ),
  );
  for (const member of members) {
    for (const entry of candidates) {
      // Windows keeps a dead parent's pid on its children, so the order of birth is checked too.
      if (entry.parent === member.pid && startedSince(entry.started, member.started)) members.add(entry);
    }
  }
  return [...members];
}

/** The Windows command that ends processes: politely, or by force. */
export function taskkillArgs(pids: readonly number[], force: boolean): string[] {
  return [...(force ? ["/F"] : []), ...pids.flatMap((pid) => ["/PID", String(pid)])];
}

async function signalAll(pids: number[], force: boolean): Promise<void> {
  if (Deno.build.os === "windows") {
    if (pids.length > 0) await new Deno.Command("taskkill.exe", { args: taskkillArgs(pids, force) }).output();
    return;
  }
  for (const pid of pids) {
    try {
      Deno.kill(pid, force ? "SIGKILL" : "SIGTERM");
    } catch {
      // It has ended already, or it is not ours to end; the next look at the table tells which.
    }
  }
}

let nextTable: Promise<ProcessEntry[]> | undefined;

/** A table read after this call. Trees that stop together share one reading. */
function freshTable(): Promise<ProcessEntry[]> {
  return nextTable ??= sleep(0).then(() => {
    nextTable = undefined;
    return listProcesses();
  });
}

/**
 * Ends a process and all its descendants, those that left its session or lost their parent included: asks, waits up
 * to `graceMs`, kills, and confirms. Nothing is matched by name, and a reused pid is left alone.
 *
 * Returns the processes that could not be ended, such as another user's: normally none.
 */
export async function stopTree(
  root: ProcessId,
  { graceMs = GRACE_MS, justExited = false }: { graceMs?: number; justExited?: boolean } = {},
): Promise<ProcessId[]> {
  const began = performance.now();
  const asked = new Set<number>();
  let members: ProcessId[] = [];
  for (let pause = 2;; pause = Math.min(pause * 2, 100)) {
    members = treeMembers(await freshTable(), root, members, justExited)
      .filter(({ pid }) => pid !== Deno.pid)
      .map(({ pid, started }) => ({ pid, started }));
    const waited = performance.now() - began;
    if (members.length === 0 || waited > graceMs + KILL_WAIT_MS) return members;
    const force = waited >= graceMs;
    const pids = members.map(({ pid }) => pid).filter((pid) => force || !asked.has(pid));
    for (const pid of pids) asked.add(pid);
    await signalAll(pids, force);
    await sleep(pause);
  }
}
