import type { Artifact, Evidence } from "./evidence.ts";
import { type Kind, kind, type State } from "./state.ts";

/** The proof that a defect was there before its fix and is gone after it. Its record id is the task's ref. */
export interface Repro {
  task: string;
  by: string;
  preRev: string;
  postRev: string;
  pre: Evidence;
  post: Evidence;
  artifacts: Artifact[];
  at: string;
}

export const REPROS: Kind<Repro> = kind<Repro>("repro", { artifacts: [] });

/** Whether the task's defect has been proved. */
export function hasRepro(state: State, ref: string): boolean {
  return state.get(REPROS, ref) !== undefined;
}
