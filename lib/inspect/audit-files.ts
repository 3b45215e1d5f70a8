import type { Git } from "../git/git.ts";
import { type AuditFinding, finding } from "./finding.ts";
import { gitFields } from "../git/stream.ts";
import { checkLinks, describeLinkIssue } from "./links.ts";

const LARGE_BYTES = 1_000_000;

/** The large files on a branch. One that LFS holds is only a small pointer there. */
export async function auditLargeFiles(git: Git, branch: string): Promise<AuditFinding[]> {
  const findings: AuditFinding[] = [];
  for await (const entry of gitFields(git, ["ls-tree", "-r", "-l", "-z", `refs/heads/${branch}`])) {
    const tab = entry.indexOf("\t");
    if (Number(entry.slice(entry.lastIndexOf(" ", tab), tab)) >= LARGE_BYTES) {
      findings.push(finding("large-file", entry.slice(tab + 1), "it has 1 MB or more, and is not in Git LFS"));
    }
  }
  return findings;
}

/** The project's link issues. Only a link that leads nowhere is a problem. */
export function auditLinks(project: string): AuditFinding[] {
  return checkLinks(project, true).issues.map((issue) => {
    const kind = issue.kind === "broken" || issue.kind === "bad-external" ? "broken-link" : "link-style";
    return finding(kind, `${issue.file}:${issue.line}`, describeLinkIssue(issue));
  });
}
