import { LIVE_PR, PULL_REQUESTS } from "../../engine/pull-request.ts";
import { cut } from "../../engine/text.ts";
import { defineCommand } from "../_core/command.ts";
import { flag, limit } from "../_core/fields.ts";
import { omittedNote, paint, paintState } from "../_core/lines.ts";

export default defineCommand({
  summary: "List the PRs, newest first",
  examples: ["teamwork pr list --open"],
  input: { open: flag("Only those that may still land"), limit: limit(30) },
  async run({ open, limit }, context) {
    return (await context.team()).read((state) => {
      const status = open ? LIVE_PR : undefined;
      const prs = state.list(PULL_REQUESTS, { status, order: "newest", limit });
      return { prs, omitted: state.count(PULL_REQUESTS, { status }) - prs.length };
    });
  },
  text: ({ prs, omitted }) => [
    prs.length === 0 && "no PRs",
    ...prs.map(({ id, status, task, branch, base, title, waiting }) => [
      paint("bold", id),
      paintState(status),
      task,
      `${branch} -> ${base}`,
      waiting ? `${title} (waits: ${cut(waiting.split("\n", 1)[0], 120)})` : title,
    ]),
    omittedNote(omitted),
  ],
});
