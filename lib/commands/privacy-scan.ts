import { resolve } from "pathe";
import manifest from "../../deno.json" with { type: "json" };
import { bounded } from "../engine/bounds.ts";
import { identityDomain } from "../engine/commit-identity.ts";
import { EXIT } from "../engine/refusal.ts";
import { plural } from "../engine/text.ts";
import { readAllowlist } from "../inspect/allowlist.ts";
import { requireRepository } from "../inspect/checkout.ts";
import { personalDataRules } from "../inspect/personal-data-rules.ts";
import { SECRET_RULES } from "../inspect/privacy-rules.ts";
import { type Finding, redact, SCAN_MODES, scanRepository } from "../inspect/privacy-scan.ts";
import { fingerprint, revealTo } from "../inspect/reveal.ts";
import { defineCommand } from "./_core/command.ts";
import { flag, limit, optional, text } from "./_core/fields.ts";
import { omittedNote } from "./_core/lines.ts";

function countBy(findings: Finding[], field: "rule" | "severity"): Record<string, number> {
  const groups = Map.groupBy(findings, (finding) => finding[field]);
  return Object.fromEntries(groups.entries().map(([name, group]) => [name, group.length]));
}

export default defineCommand({
  summary: "Find credentials and personal data in a repository",
  details: "It exits 1 on a finding, and never prints any part of a matched value. It needs no team. " +
    "TEAMWORK_PRIVATE_DOMAINS lists domains that must not appear.",
  examples: ["teamwork privacy-scan", "teamwork privacy-scan --all --allow .github/privacy-allow.txt"],
  input: {
    tree: flag("Scan the tracked files as they are now; this is the default"),
    staged: flag("Scan the index"),
    history: flag("Scan every commit of every ref and reflog"),
    all: flag("Scan the tree, the index and the history"),
    allow: optional(text("A file of regular expressions for values to allow, one a line, with an optional # reason")),
    root: optional(text("The repository; by default, the one around the current folder")),
    reveal: flag("Add each value's fingerprint, which holds no part of it"),
    revealTo: optional(text("Write the raw values to this new file, which only you can read")),
    quiet: flag("Print only the PASS or FAIL line"),
    limit: limit(200),
  },
  async run(input, { host, selection, io }) {
    const git = await requireRepository(host, input.root ?? selection.project);
    const chosen = SCAN_MODES.filter((mode) => input.all || input[mode]);
    const modes = chosen.length > 0 ? chosen : ["tree" as const];
    const privateDomains = (host.env.TEAMWORK_PRIVATE_DOMAINS ?? "").split(/[\s,;]+/).filter(Boolean);
    const rules = [...SECRET_RULES, ...personalDataRules(identityDomain(host.env), privateDomains)];
    const allowed = input.allow === undefined ? [] : readAllowlist(resolve(host.cwd, input.allow));
    const { findings, scanned } = await scanRepository(git, { modes, rules, allowed });
    if (modes.includes("history") && await git.ask(["rev-parse", "--is-shallow-repository"]) === "true") {
      io.progress("WARNING: this clone is shallow, so older commits were not scanned. Run: git fetch --unshallow");
    }
    if (input.revealTo !== undefined) {
      await revealTo(resolve(host.cwd, input.revealTo), findings);
      io.progress(
        `WARNING: ${input.revealTo} holds the raw values. Never commit or share it, and delete it when done.`,
      );
    }
    const [first, omitted] = bounded(findings, input.limit);
    const shown = first.map(async ({ value, ...finding }) => ({
      ...finding,
      evidence: `<redacted-${finding.rule}>`,
      fingerprint: input.reveal ? await fingerprint(value) : undefined,
    }));
    return {
      scanner_version: manifest.version,
      root: redact(rules, git.cwd),
      modes,
      allow_file: input.allow === undefined ? null : redact(rules, input.allow),
      identity_domain: identityDomain(host.env),
      scanned,
      finding_count: findings.length,
      findings: await Promise.all(shown),
      omitted,
      by_severity: countBy(findings, "severity"),
      by_rule: countBy(findings, "rule"),
    };
  },
  text({ findings, finding_count: count, omitted, modes, scanned }, { quiet }) {
    const covered = `${modes.join(", ")}; ${plural(scanned.files, "file")}, ${plural(scanned.commits, "commit")}`;
    const summary = `${count > 0 ? "FAIL" : "PASS"}: ${plural(count, "finding")} (${covered})`;
    const lines = findings.map(({ location, severity, rule, evidence, fingerprint }) =>
      `${location}: [${severity}/${rule}] ${evidence}${fingerprint ? ` ${fingerprint}` : ""}`
    );
    return quiet ? [summary] : [...lines, omittedNote(omitted), summary];
  },
  exitCode: (result) => result.finding_count > 0 ? EXIT.error : EXIT.ok,
});
