import { bounded } from "../engine/bounds.ts";
import { EXIT } from "../engine/refusal.ts";
import { cut, plural } from "../engine/text.ts";
import { checkoutFolder } from "../inspect/checkout.ts";
import { checkLinks, describeLinkIssue } from "../inspect/links.ts";
import { defineCommand } from "./_core/command.ts";
import { flag, limit } from "./_core/fields.ts";
import { omittedNote } from "./_core/lines.ts";

export default defineCommand({
  summary: "Check the links of the project's Markdown files",
  details: "It finds broken links, malformed addresses, bare URLs, and pages under docs/ that do not link back. " +
    "It needs no team and uses no network. It exits 1 if there is an issue.",
  examples: ["teamwork links", "teamwork links --no-reciprocity"],
  input: { noReciprocity: flag("Do not require back-links"), limit: limit(50) },
  async run({ noReciprocity, limit }, { host, selection }) {
    const { files, issues } = checkLinks(await checkoutFolder(host, selection.project), !noReciprocity);
    const [shown, omitted] = bounded(issues, limit);
    return { files, issues: shown, omitted };
  },
  text: ({ files, issues, omitted }) => [
    ...issues.map((issue) => `${issue.file}:${issue.line}: ${cut(describeLinkIssue(issue), 300)}`),
    omittedNote(omitted),
    `${plural(issues.length + omitted, "issue")} in ${plural(files, "Markdown file")}`,
  ],
  exitCode: ({ issues }) => issues.length > 0 ? EXIT.error : EXIT.ok,
});
