/** What the manual's examples take for granted. A section that is not named here runs as it is, in a new project. */
import { LEDGER, writePythonWorkspace } from "../store/python-workspace.ts";
import { shown } from "./pages.ts";

/** The only blocks that are not run, by how they start. */
export const SKIPPED = [
  { start: "npx -y deno@2.9.6 task demo", reason: "runs this very suite", suite: ".ci/run" },
  { start: "npx -y deno@2.9.6 task install", reason: "installs into the home", suite: "tests/ship/install.slow.ts" },
  { start: "deno task test:harnesses", reason: "runs a suite", suite: "tests/harnesses/run.ts" },
  { start: "deno task stress", reason: "runs a suite", suite: "tests/stress/run.ts" },
  { start: "teamwork devices add zion", reason: "needs other machines", suite: "tests/devices/ssh.slow.ts" },
  { start: "teamwork ui", reason: "serves a browser until Ctrl-C", suite: "tests/ui/demo.slow.ts" },
];

const TEAM = 'teamwork init --check "npm test"\n';
const TASK = `${TEAM}teamwork task add developer "Parse the config"\n`;
const SEATS = {
  ".team/current/TEAM.md": "Keep the code sound.\n",
  ".team/current/agents/reviewer.md": shown("seats.md#Start a team from files", "markdown"),
  "roles/auditor.md": shown("seats.md#Start a team from files", "markdown"),
};
const landed = (count) => `test "$(git log --oneline --grep '^chore(merge)' main | wc -l)" -eq ${count}`;
const GOAL = { agents: true, typed: "y\ny\n", after: `${landed(1)} && teamwork loop` };

/**
 * By section: `files` are written, and `write` and `before` are run, ahead of its blocks, and `after` must pass once they have.
 * With `typed`, the blocks get a terminal and these keys. With `agents`, it launches agent CLIs,
 * and so runs in tests/harnesses/manual.slow.ts.
 */
export const SITUATIONS = {
  "README.md#Teamwork": GOAL,
  "quickstart.md#Let an agent plan": GOAL,
  "quickstart.md#Plan it yourself": { agents: true, after: landed(2) },
  "quickstart.md#Work by hand": { after: "git show main:greeting.txt" },
  "installing.md#Leaving a project": { before: TEAM, after: "test ! -e .pi/Teamwork" },
  "plans.md#Goals and plans": GOAL,
  "plans.md#The plan format": {
    files: { "plan.yaml": shown("plans.md#The plan format", "yaml") },
    before: TEAM,
    after: "teamwork task show cli",
  },
  "checks.md#Worktrees": { before: TEAM },
  "checks.md#Criteria": { before: TEAM },
  "checks.md#Test layers": { before: TEAM },
  "checks.md#Proving a defect": {
    before: `${TEAM}teamwork task add developer "Trim the name" --bug
teamwork task next developer
teamwork branch start --agent developer --task T-0001
echo 'exports.greet = (name) => "Hello, " + name.trim();' > greet.js
echo 'require("assert").equal(require("./greet.js").greet(" a"), "Hello, a");' > trim.test.js
git add greet.js trim.test.js && git commit -m "Trim the name"`,
  },
  "landing.md#From a claimed task to a landed commit": {
    files: { "config.js": "exports.parse = JSON.parse;\n" },
    before: TASK,
    after: "git show main:config.js",
  },
  "teams.md#Teams": { agents: true, after: landed(1) },
  "teams.md#Feed": { before: TEAM },
  "teams.md#Monitors": { agents: true, before: "teamwork teams create login" },
  "seats.md#Start a team from files": { agents: true, files: SEATS },
  "seats.md#Add, change and restart": { agents: true, files: SEATS, before: "teamwork quick-start .team/current" },
  "seats.md#Profiles": { files: { "key.txt": "dummy-key\n" }, before: "mkdir ~/.claude-work" },
  "flows.md#With real agents": { agents: true, after: `teamwork flow status cache --json | grep '"completed"'` },
  "company.md#Memory": { before: TEAM },
  "company.md#Governance": { before: TEAM },
  "audit.md#audit": { before: `${TASK}teamwork task set developer T-0001 --status done --force "It is not needed"` },
  "audit.md#privacy-scan": { files: { ".github/privacy-allow.txt": "example # a placeholder\n" }, before: TEAM },
  "from-python.md#Coming from the Python tool": { write: writePythonWorkspace },
  "from-python.md#A broken chain": {
    write: (box) => writePythonWorkspace(box, { ledger: LEDGER.toSpliced(1, 1) }),
    after: "teamwork ledger verify",
  },
};
