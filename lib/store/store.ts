import type { Host } from "../platform/host.ts";
import type { TeamPaths } from "./layout.ts";

/** Tells the user of something that the store did unasked, such as an import. */
export type Notify = (line: string) => void;

/** What the parts of the store know of the team that they work for. */
export interface Store {
  readonly host: Host;
  readonly paths: TeamPaths;
  readonly notify: Notify;
}
