import type { Group } from "../index-writer.ts";
import { queueView } from "./tasks.ts";
import type { View } from "./view.ts";

async function teamWideViews(): Promise<View[]> {
  const [acceptance, governance, reviews] = await Promise.all([
    import("./acceptance.ts"),
    import("./governance.ts"),
    import("./reviews.ts"),
  ]);
  return [acceptance, governance, reviews].flatMap((module) => Object.values<View>(module));
}

const TEAM_WIDE_KINDS = ["criterion", "test", "requirement", "pr", "dispute", "skill", "red-line", "decision"];

/** A new team or role gets all its files at once, empty. */
async function viewsShowing({ kind, role, status }: Group): Promise<View[]> {
  const memoryViews = async (owner: string, layer?: string): Promise<View[]> =>
    (await import("./memory.ts")).memoryViews(owner, layer);
  if (kind === "task" || kind === "repro") return [queueView(role)];
  if (kind === "memory") return await memoryViews(role, status);
  if (kind === "role") return [queueView(role), ...await memoryViews(role)];
  if (kind === "team") return [...await teamWideViews(), ...await memoryViews("global")];
  return TEAM_WIDE_KINDS.includes(kind) ? (await teamWideViews()).filter(({ codec }) => codec.kind.name === kind) : [];
}

/** The files that show any of these groups of records, each once. */
export async function viewsOf(groups: Iterable<Group>): Promise<View[]> {
  const views = new Map<string, View>();
  for (const group of groups) for (const view of await viewsShowing(group)) views.set(view.file, view);
  return [...views.values()];
}
