import { pathMatcher } from "./ownership.ts";
import { CHECK_LINE, MANIFESTS, PROTECTED_PATHS, SKIP_MARKER } from "./protected-paths.ts";
import { plural } from "./text.ts";

/** What a diff does to one file. */
export interface FileChange {
  path: string;
  deleted: boolean;
  created: boolean;
  added: string[];
  removed: string[];
}

/** The paths that a task may not change. */
export function pathsOutside(owns: readonly string[], changes: readonly FileChange[]): string[] {
  const isOwned = pathMatcher(owns);
  return owns.length === 0 ? [] : changes.map(({ path }) => path).filter((path) => !isOwned(path));
}

/** The changes less the lines that only moved, as in a renamed file. */
export function newLines(changes: readonly FileChange[]): FileChange[] {
  const removed = new Set(changes.flatMap((change) => change.removed));
  return changes.map((change) => ({ ...change, added: change.added.filter((line) => !removed.has(line)) }));
}

/** The files that gain a conflict marker. A row of equals signs alone is a heading's underline. */
export function pathsWithMarkers(changes: readonly FileChange[]): string[] {
  return newLines(changes).filter(({ added }) => added.some((line) => /^(<{7}|>{7}) \S/.test(line)))
    .map(({ path }) => path);
}

/** A list's last item gains a comma, or a file's last line its line break, and nothing is weakened by it. */
function alteredLines({ added, removed }: FileChange): string[] {
  const bare = (line: string): string => line.trimEnd().replace(/,$/, "");
  const last = removed.length === 1 && added.length > 0 && bare(removed[0]) === bare(added[0]);
  return last ? [] : removed.filter((line) => line.trim() !== "");
}

function weakenings(change: FileChange, onlyChecks: boolean): string[] {
  const altered = alteredLines(change).filter((line) => !onlyChecks || CHECK_LINE.test(line)).length;
  const markers = onlyChecks ? 0 : change.added.filter((line) => SKIP_MARKER.test(line)).length;
  return [
    ...altered > 0 ? [change.deleted ? "deleted" : `${plural(altered, "line")} removed or altered`] : [],
    ...markers > 0 ? [`${plural(markers, "skip or focus marker")} added`] : [],
  ];
}

/** One line for each protected file that the changes may weaken. `protect` is the policy's; `null` is the default. */
export function protectedFlags(protect: readonly string[] | null, changes: readonly FileChange[]): string[] {
  const isProtected = pathMatcher(protect ?? PROTECTED_PATHS);
  return changes.flatMap((change) => {
    const whole = isProtected(change.path);
    const found = whole || (protect === null && MANIFESTS.test(change.path)) ? weakenings(change, !whole) : [];
    return found.length > 0 ? [`${change.path}: ${found.join(", ")}`] : [];
  });
}
