import type { Kind, State } from "./state.ts";

/** The first of `base`, `base-2`, `base-3`, ... that no record of this kind has. */
export function freeId<T>(state: State, kind: Kind<T>, base: string): string {
  let id = base;
  for (let number = 2; state.get(kind, id) !== undefined; number++) id = `${base}-${number}`;
  return id;
}
