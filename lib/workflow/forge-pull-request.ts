import * as z from "zod/mini";
import { runGh } from "../git/gh.ts";
import type { Team } from "../store/team.ts";
import { gitOf } from "./team-git.ts";

const RED = ["FAILURE", "ERROR", "TIMED_OUT", "STARTUP_FAILURE"];
const INSIDERS = ["OWNER", "MEMBER", "COLLABORATOR"];

const text = z.nullish(z.string());
const person = z.nullish(z.object({ login: text }));
const Remark = z.object({ id: z.string(), author: person, authorAssociation: text, body: text });
const Viewed = z.object({
  state: z.string(),
  headRefOid: z.string(),
  comments: z.array(Remark),
  reviews: z.array(z.extend(Remark, { state: text })),
  statusCheckRollup: z.nullable(z.array(z.object({
    name: text,
    context: text,
    status: text,
    conclusion: text,
    state: text,
    detailsUrl: text,
    targetUrl: text,
    startedAt: text,
  }))),
});
const Inline = z.array(z.array(z.object({
  node_id: z.string(),
  user: person,
  author_association: text,
  body: text,
  path: z.string(),
  line: z.nullish(z.int()),
})));

/** A red check or a comment. Its `id` stays the same from one look to the next. */
export interface Finding {
  id: string;
  text: string;
}

/** A pull request on GitHub, with what its author should act on. */
export interface ForgePullRequest {
  isOpen: boolean;
  head: string;
  findings: Finding[];
}

async function gh<T>(team: Team, schema: z.ZodMiniType<T>, ...args: string[]): Promise<T> {
  return schema.parse(JSON.parse(await runGh(gitOf(team), args)));
}

/** The failed checks, once none is still running, so that one red run is one piece of news. */
function redChecks({ headRefOid, statusCheckRollup }: z.infer<typeof Viewed>): Finding[] {
  const checks = statusCheckRollup ?? [];
  if (checks.some(({ status, state }) => status ? status !== "COMPLETED" : state === "PENDING")) return [];
  return checks.filter(({ conclusion, state }) => RED.includes(conclusion || state || "")).map((check) => {
    const [name, url] = [check.name || check.context, check.detailsUrl || check.targetUrl || ""];
    return {
      id: `${headRefOid} ${name} ${check.startedAt}`,
      text: `The check "${name}" failed on ${headRefOid.slice(0, 7)}. ${url}`.trim(),
    };
  });
}

/** Reads a pull request. Anyone can comment on a public one, so only insiders and `trusted` logins are heard. */
export async function readPullRequest(team: Team, url: string, trusted: readonly string[]): Promise<ForgePullRequest> {
  const view = await gh(team, Viewed, "pr", "view", url, "--json=state,headRefOid,comments,reviews,statusCheckRollup");
  const { host, pathname } = new URL(url);
  const endpoint = `repos${pathname.replace(/\/pull\/(\d+)$/, "/pulls/$1")}/comments?per_page=100`;
  const inline = await gh(team, Inline, "api", endpoint, `--hostname=${host}`, "--paginate", "--slurp");
  const remarks = [
    ...[...view.comments, ...view.reviews.filter(({ state }) => state === "CHANGES_REQUESTED" || state === "COMMENTED")]
      .map((remark) => ({ ...remark, place: "" })),
    ...inline.flat().map(({ node_id: id, user: author, author_association: authorAssociation, body, path, line }) => (
      { id, author, authorAssociation, body, place: ` on ${path}${line ? `:${line}` : ""}` }
    )),
  ];
  const comments = remarks.flatMap(({ id, author, authorAssociation, body, place }) => {
    const login = author?.login?.replace(/\[bot\]$/, "") ?? "";
    const isHeard = INSIDERS.includes(authorAssociation ?? "") || trusted.includes(login);
    return isHeard && body?.trim()
      ? [{ id, text: `${login} wrote${place}:\n${body.trim().replace(/^/gm, "> ")}` }]
      : [];
  });
  return { isOpen: view.state === "OPEN", head: view.headRefOid, findings: [...redChecks(view), ...comments] };
}
