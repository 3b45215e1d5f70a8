import { type Kind, kind } from "./state.ts";

export type PullRequestStatus = "open" | "approved" | "changes-requested" | "merged" | "closed";

/** The statuses of a PR that may still land. */
export const LIVE_PR: readonly PullRequestStatus[] = ["open", "approved", "changes-requested"];

/** A local record of one branch on its way to the base. Its status follows its task's: see `changeTask`. */
export interface PullRequest {
  /** `P-0001`. */
  id: string;
  title: string;
  status: PullRequestStatus;
  /** The task's ref. */
  task: string;
  role: string;
  author: string;
  branch: string;
  base: string;
  summary: string;
  reviewer: string | null;
  /** Why it is approved and has not landed. */
  waiting: string | null;
  keepBranch: boolean;
  mergeCommit: string | null;
  opened: string;
  updated: string;
}

export const NEW_PULL_REQUEST = { summary: "", reviewer: null, waiting: null, keepBranch: false, mergeCommit: null };

export const PULL_REQUESTS: Kind<PullRequest> = kind<PullRequest>("pr", NEW_PULL_REQUEST);
