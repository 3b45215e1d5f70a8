import * as z from "zod/mini";
import { attemptGh, ghFailure } from "../git/gh.ts";
import type { Git } from "../git/git.ts";
import { findExecutable, type RunResult } from "../platform/process.ts";

/** An open code-scanning alert. */
export interface Alert {
  number: number;
  rule: string;
  description: string;
  severity: string;
  /** Whether it blocks a release. */
  blocking: boolean;
  path: string | null;
  line: number | null;
}

/** The alerts and the command that lists them, or why they cannot be read. */
export type AlertReading = { alerts: Alert[]; command: string } | { unreadable: string };
const BLOCKING = ["critical", "high", "error"];

const Page = z.array(z.object({
  number: z.int(),
  rule: z.object({
    id: z.nullish(z.string()),
    description: z.nullish(z.string()),
    severity: z.nullish(z.string()),
    security_severity_level: z.nullish(z.string()),
  }),
  most_recent_instance: z.nullish(z.object({
    location: z.nullish(z.object({ path: z.nullish(z.string()), start_line: z.nullish(z.int()) })),
  })),
}));

function parsePage(json: string): Alert[] | undefined {
  try {
    return Page.parse(JSON.parse(json)).map(({ number, rule, most_recent_instance: instance }) => {
      const severities = [rule.security_severity_level, rule.severity].flatMap((word) => word?.toLowerCase() || []);
      const blockingSeverity = severities.find((severity) => BLOCKING.includes(severity));
      return {
        number,
        rule: rule.id || "unknown-rule",
        description: rule.description ?? "",
        severity: blockingSeverity ?? severities[0] ?? "none",
        blocking: blockingSeverity !== undefined,
        path: instance?.location?.path || null,
        line: instance?.location?.start_line ?? null,
      };
    });
  } catch {
    return undefined;
  }
}

function forgeOf(remote: string): { host: string; repository: string } | undefined {
  const url = URL.parse(remote.includes("://") ? remote : `ssh://${remote.replace(/:\/?|$/, "/")}`);
  const repository = /\/([\w.-]+\/[\w.-]+?)(\.git)?\/?$/.exec(url?.pathname ?? "")?.[1];
  if (!url || !/^\w[\w.-]*$/.test(url.hostname) || !repository) return undefined;
  // People with two accounts give github.com an SSH alias, such as github.com-work.
  const isGitHub = /^((ssh|www)\.)?github(\.com)?(-[\w-]+)?$/i.test(url.hostname);
  return { host: isGitHub ? "github.com" : url.hostname, repository };
}

/** Reads every open alert on the default branch of `origin`, through `gh`. */
export async function readAlerts(git: Git): Promise<AlertReading> {
  const remote = await git.ask(["remote", "get-url", "origin"]);
  if (!remote) return { unreadable: "the repository has no origin remote" };
  const forge = forgeOf(remote);
  if (!forge) return { unreadable: "origin is not a repository on a forge" };
  if (!findExecutable("gh", git.env)) return { unreadable: "gh is not on PATH" };
  const gh = (...args: string[]): Promise<RunResult> => attemptGh(git, [...args, "--hostname", forge.host]);
  // `gh api` would hand an enterprise token to any host that it is pointed at.
  if (forge.host !== "github.com" && (await gh("auth", "status")).code !== 0) {
    return { unreadable: `${forge.host} is not a GitHub host that gh is logged in to` };
  }

  const endpoint = `repos/${forge.repository}/code-scanning/alerts?state=open&per_page=100`;
  const alerts = new Map<number, Alert>();
  // Older versions of gh print the pages of --paginate as text that is not one JSON value.
  for (let page = 1, known = -1; alerts.size > known; page++) {
    const result = await gh("api", `${endpoint}&page=${page}`);
    if (result.code !== 0) return { unreadable: ghFailure(result) };
    const found = parsePage(result.stdout);
    if (!found) return { unreadable: "gh did not answer with a JSON list of alerts" };
    known = alerts.size;
    for (const alert of found) alerts.set(alert.number, alert);
  }
  return { alerts: [...alerts.values()], command: `gh api "${endpoint}" --hostname ${forge.host} --paginate` };
}
