// A workspace as the Python tool writes it, with the irregularities that real ones have.
import { chained } from "./support.ts";

export const FOLDER = ".pi/Teamwork/Teams/MyProject";

const TASK_FIELDS = "priority status deps shared tags area kind repro repro_artifacts repro_by review review_status " +
  "self_check self_note self_artifacts reviewer review_claim review_claim_ts review_evidence review_artifacts " +
  "claimed_by branch base worktree pr merge_commit review_fails forced evidence findings created updated";

function record(heading, fields, rest = "") {
  const lines = Object.entries(fields).map(([name, value]) => `- ${name}: ${value}\n`);
  return `## ${heading}\n${lines.join("")}${rest && `\n${rest}\n`}`;
}

function file(title, ...records) {
  return `${`# ${title}\n\n> Some prose.\n> - status: not a field\n\n\n${records.join("\n")}`.trimEnd()}\n`;
}

function task(heading, fields, body) {
  const empty = Object.fromEntries(TASK_FIELDS.split(" ").map((name) => [name, ""]));
  const usual = { priority: "P2", status: "todo", review: "required", review_status: "pending", self_check: "pending" };
  const dates = { created: "2026-10-17", updated: "2026-10-18" };
  return record(heading, { ...empty, ...usual, review_fails: 0, ...dates, ...fields }, body);
}

function memory(id, key, body, fields) {
  const usual = { importance: 2, uses: 0, created: "2026-10-17", last_used: "2026-10-18", tags: "", pinned: "no" };
  return record(`${id} · ${key || "note"}`, { key, ...usual, by: "developer-1", src: "", rev: "", ...fields }, body);
}

const ARTIFACT = "out/a:b.log:0123456789abcdef:42";

export const TEAM_FILES = {
  "TeamMap.md": "# Map\n",
  "Settings.json": '{\n  "TeamId": "0123456789abcdef0123456789abcdef",\n  "default": 32\n}\n',
  "Knowledge.md": "# From a later version\n",
  ...Object.fromEntries(
    ["CEO", "Developer-1", "Developer-2", "QA", "Reviewer-1", "ProductManager", "ChaosMonkey-1"]
      .map((agent) => [`Agents/${agent}/WorkLog.md`, "# Log\n"]),
  ),
  ...Object.fromEntries(
    ["CEO", "Reviewer", "ProductManager", "ChaosMonkey"].map((role) => [`Roles/${role}/TaskQueue.md`, file("Queue")]),
  ),
  "Roles/Developer/TaskQueue.md": file(
    "Queue",
    task("T-0002 · Fix the crash", {
      priority: "P0",
      status: "doing",
      kind: "bug",
      repro: "pre @aaa1111 -> 1 FAIL | post @bbb2222 -> 1 PASS",
      repro_by: "Developer-2",
      repro_artifacts: ARTIFACT,
      claimed_by: "Developer-2",
      branch: "developer/t-0002",
      base: "main",
      review_status: "failed",
      reviewer: "Reviewer-1",
      review_fails: 1,
      findings: "misses the empty case",
      review_profile: "deep",
    }),
    task("T-0001 · Parse 設定 files 🚀", {
      priority: "P1",
      status: "done",
      tags: "core, parser",
      area: "parser",
      self_check: "passed",
      self_note: "[fail] red || [pass] green | test: 12 passed",
      review_status: "passed",
      reviewer: "Reviewer-1",
      review_evidence: "ran it | baseline: red",
      review_artifacts: ARTIFACT,
      claimed_by: "Developer-1",
      branch: "developer/t-0001",
      base: "main",
      pr: "P-0001",
      merge_commit: "abc1234",
      forced: "no time for a baseline",
      evidence: "commit abc1234",
    }, "Read the file.\n\n- status: this is body text\n ## T-0050 · and so is this"),
    task("T-0003 · Document it", { deps: "T-0001, qa:T-0001@started" }),
    task("T-0003 · A repeated id", { status: "wip", created: "someday" }),
    task("T-0004 · Waits for a ghost", { deps: "T-0099" }),
    task("T-0005 · chicken", { deps: "egg" }),
    task("T-0006 · egg", { deps: "T-5" }),
    task("T-0007 · Approved but not merged", { status: "done", branch: "developer/t-0007", pr: "P-0002" }),
  ),
  "Roles/Tester/TaskQueue.md": file("Queue", task("T-0001 · Cover the parser", { status: "doing", claimed_by: "QA" })),
  "Agents/QA/TaskQueue.md": file("Queue of an old layout", "## T-1: From the old layout\n- status: todo\n"),
  "Roles/Developer/LongTermMemory.md": file("Long", memory("M-0001", "style", "Use tabs.", { pinned: "TRUE" })),
  "Roles/Developer/ShortTermMemory.md": file(
    "Short",
    memory("M-0001", "", "日本語のメモ\n\nSecond line", { mood: "ok" }),
  ),
  "Roles/Developer/ArchivedMemory.md": file(
    "Archive",
    memory("M-0002", "old", "Once true.", { importance: 5, uses: 3 }),
  ),
  "Global/GlobalMemory.md": file("Global", memory("M-0001", "goal", "Ship a parser.")),
  "Global/GlobalMemoryArchive.md": file("Archive", memory("M-0001", "was", "Ship a lexer.")),
  "Criteria.md": file(
    "Criteria",
    record("AC-1 · It parses", {
      status: "verified",
      owner: "developer",
      verified_by: "Reviewer-1",
      verified: "2026-10-18",
      evidence: "TS-0001 (unit/parser): 12 passed",
      rev: "abc1234",
    }),
    record("AC-SPEED.2 · It is fast", { status: "open", owner: "qa", verified_by: "", verified: "", weight: "3" }),
  ),
  "Tests.md": file(
    "Tests",
    record("TS-0001 · unit · parser", {
      layer: "unit",
      area: "parser",
      owner: "Developer-1",
      status: "passing",
      task: "T-0002",
      command: "true",
      evidence: "12 passed",
      baseline: "red",
      artifacts: ARTIFACT,
      replay: "true",
      rev: "abc1234",
      by: "Developer-1",
      forced: "",
      updated: "2026-10-18",
    }),
    record("TS-0002 · integration · parser", { owner: "QA", status: "na" }),
  ),
  "TestPlan.md":
    "# Plan\n\n## Parser\n- layers: unit,integration\n\n## release\n- layers: __all__\n\n## rest\n- layers: \n",
  "Reviews.md": file(
    "Reviews",
    record("P-0001 · Parse", {
      status: "merged",
      task: "T-0001",
      role: "developer",
      author: "Developer-1",
      branch: "developer/t-0001",
      base: "main",
      opened: "2026-10-17",
      updated: "2026-10-18",
      reviewer: "Reviewer-1",
      merge_commit: "abc1234",
    }, "- summary: A parser\n\n### notes\n- opened by Developer-1\n- status: a note, not a field"),
    record("P-0002 · Unmerged", {
      status: "approved",
      task: "T-0007",
      role: "developer",
      author: "Developer-1",
      branch: "developer/t-0007",
    }),
  ),
  "Disputes.md": file(
    "Disputes",
    record(
      "D-0001 · Tabs or spaces",
      { status: "open", raised_by: "QA", against: "Developer-1", task: "T-0003", round: 1, escalated: "yes" },
      "- position: Spaces\n\n### rounds\n- r1 QA 2026-10-17: Spaces: always\n- r2 Developer-1 2026-10-18: No\n\n" +
        "### ruling\n- signed: ceo, reviewer\n- decision: Tabs",
    ),
  ),
  "Skills.md": file(
    "Skills",
    record("S-0001 · release", {
      name: "release",
      status: "shared",
      owner_role: "developer",
      created_by: "Developer-1",
      path: ".agents/skills/release/SKILL.md",
      shared_with: "QA, CEO",
    }, "- description: Cut a release\n- note: first\n- note: second"),
  ),
  "Global/RedLines.md": "# Red lines\n## RL-<date> · <agent>\n- date: <date>\n" +
    record("RL-2026-10-17 [closed by CEO] · developer-1", {
      "date": "2026-10-17",
      "status": "refused",
      "reported by": "developer-1 (developer)",
      "attempted action": "force-push",
      "why it is a red line": "loses history",
      "safe alternative": "-",
      "user authorization": "none - refused",
    }) + record("RL-2026-10-17 · qa", {
      "date": "2026-10-17",
      "status": "the user said yes",
      "reported by": "qa (tester)",
      "attempted action": "drop the table\nand <all> its rows",
      "why it is a red line": "loses data",
    }),
};

const decision = (title, fields) =>
  record(`D-20261017-CEO - ${title}`, { "date": "2026-10-17", "kind": "scope", "decided by": "CEO", ...fields });

export const DECISIONS = "# Decisions\n\n## D-0001 - <title>\n- decision: <what>\n\n## Sources\n- a book\n\n" +
  decision("Keep it < 1 MB", { "decision": "Small", "options considered": "-", "falsified by": "a big file" }) +
  decision("A repeated id", { status: "on hold", decision: "Later" }) + "\n## We use SQLite\nWritten by hand.\n";

const ARCHIVE = "# Archive\n\n" + record("T-0001 · Parse (all) files  (developer)", {
  "date": "2026-10-18",
  "owner": "developer role (work by: Developer-1)",
  "reviewer": "Reviewer-1",
  "reviewer evidence": "ran it\ntwice",
  "branch / merge": "developer/t-0001 / abc1234",
}) + "## Written by hand\n- reviewer: nobody\n" +
  record("T-0009 · Since removed  (tester)", { "branch / merge": "- / pending" });

const event = (action, actor, role, target) => ({
  action,
  actor,
  role,
  target,
  detail: "é",
  rev: "",
  ts: "2026-10-17T09:00:00",
});

export const LEDGER = chained([
  event("decision.add", "system", "", "bootstrap"),
  event("task.add", "developer", "developer", "T-0002"),
  event("task.claim", "Developer-1", "developer", "T-0002"),
  event("task.claim", "QA", "tester", "T-0002"),
  event("read.sparse", "CEO", "ceo", "x"),
]);

/** Writes the workspace into a sandbox. `change` is applied to every file, and `ledger` may be `null`. */
export function writePythonWorkspace(box, { change = (text) => text, ledger = LEDGER } = {}) {
  const head = `{"n": ${LEDGER.length}, "hash": "${JSON.parse(LEDGER.at(-1)).hash}"}\n`;
  const chain = ledger ? { "Ledger.jsonl": ledger.join(""), "Runtime/LedgerHead.json": head } : {};
  const files = Object.fromEntries(
    Object.entries({ ...TEAM_FILES, ...chain }).map(([path, text]) => [path, change(text)]),
  );
  box.write(files, `${box.project}/${FOLDER}`);
  box.write({ "docs/Team/Decisions.md": change(DECISIONS), "docs/Team/Archive.md": change(ARCHIVE) });
  return files;
}
