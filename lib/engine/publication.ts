import { type Kind, kind } from "./state.ts";

/** The pull request that carries a team's base to its remote. A team has at most one, under `PUBLICATION_ID`. */
export interface Publication {
  url: string;
  remote: string;
  /** The remote's branch that the base was pushed to. */
  branch: string;
  /** The remote's branch that the pull request is for. */
  into: string;
  commit: string;
}

export const PUBLICATION: Kind<Publication> = kind<Publication>("publication");
export const PUBLICATION_ID = "publication";
