import assert from "node:assert/strict";
import { exists } from "../../lib/platform/files.ts";
import { charterOf } from "../../lib/workflow/charter.ts";
import { setUpTeam } from "../../lib/workflow/set-up.ts";
import { ownDocs } from "../../lib/workflow/team-docs.ts";
import { token } from "../inspect/secrets.ts";
import { snapshot } from "../support/files.ts";
import { Sandbox } from "../support/sandbox.ts";

const TEAM = ".pi/Teamwork/Teams/MyProject";
const tracked = (box) => box.git("ls-tree", "-r", "--name-only", "HEAD").split("\n");

async function refusedUnchanged(box, code, line, pattern, options) {
  const before = snapshot(box.root);
  assert.match(await box.exits(code, line, options), pattern);
  assert.deepEqual(snapshot(box.root), before);
}

Deno.test("init in a plain folder commits its files, but no secret, state or nested repository", async () => {
  using box = new Sandbox();
  box.write({
    "src/a b.js": "1\n",
    ":odd": "1\n",
    ".gitignore": "mine",
    ".env": "A=1\n",
    ".env.production": "A=1\n",
    "config.js": `const key = "${token()}";\n`,
    ".pi/settings.json": "{}",
    "node_modules/x/index.js": "",
  });
  box.git("init", "-q", "nested");
  const output = await box.ok("init --base trunk");
  assert.deepEqual(
    tracked(box).filter((path) => !path.startsWith("docs/Team/")),
    [".gitignore", ":odd", "AGENTS.md", "src/a b.js"],
  );
  assert.equal(tracked(box).length, 4 + 11);
  assert.equal(box.git("log", "--format=%an|%cn|%D"), "CEO|CEO|HEAD -> trunk");
  assert.equal(box.git("status", "--porcelain"), "?? .env.production\n?? config.js\n?? nested/");
  assert.match(output, /config\.js/);
  assert.ok(!output.includes(token()));
  assert.match(box.read(".gitignore"), /^mine\n\n# --- teamwork: local state ---\n\.pi\/\n/);
  assert.doesNotMatch(box.read(".git/config"), /user/);
  assert.deepEqual(await ownDocs(await box.team()), []);
});

Deno.test("init in a repository adds only the block and the documents, and with --no-docs nothing", async () => {
  using box = Sandbox.repository({ ".gitignore": "x\n", ".gitattributes": "* text\n", "sub/a": "1\n" });
  box.write({ "sub/a": "edited\n" });
  const before = snapshot(box.project);
  const outside = () =>
    Object.entries(snapshot(box.project)).filter(([path]) => !/^\.(pi|git)\/teamwork\//i.test(path));
  await box.ok("init --no-docs --team quiet", { cwd: `${box.project}/sub` });
  assert.deepEqual(Object.fromEntries(outside()), before);
  assert.ok(exists(`${box.project}/.pi/Teamwork/Teams/Quiet/docs/Team/Plan.md`));
  assert.deepEqual(await ownDocs(await box.team()), []);

  await box.ok("init --team loud");
  assert.deepEqual(Object.fromEntries(outside().filter(([path]) => !/^(AGENTS.md|docs\/Team)/.test(path))), before);
  assert.equal(box.git("status", "--porcelain"), "M sub/a\n?? AGENTS.md\n?? docs/");
  assert.equal((await ownDocs(await box.team())).length, 12);
});

Deno.test("a file with the user's uncommitted words, or one that they ignore, is not ours to commit", async () => {
  using box = Sandbox.repository({ "AGENTS.md": "# Rules\n", ".gitignore": "Costs.md\n" });
  await box.ok("init");
  const team = await box.team();
  assert.ok((await ownDocs(team)).includes("AGENTS.md"));
  box.write({ "AGENTS.md": `${box.read("AGENTS.md")}Private\n`, "docs/Team/Plan.md": "Private\n" });
  const paths = await ownDocs(team);
  assert.equal(paths.length, 9);
  assert.doesNotMatch(paths.join(), /AGENTS|Plan|Costs/);
});

Deno.test("init again only adds, and --force renews only generated text", async () => {
  using box = Sandbox.repository();
  assert.equal((await box.json("init --roster full")).agents.length, 16);
  await box.ok('task add developer "Keep me"');
  const role = `${TEAM}/Roles/Developer/Role.md`;
  const pristine = box.read(role);
  const mine = ["docs/Team/Plan.md", `${TEAM}/Agents/Developer/WorkLog.md`, `${TEAM}/Roles/Tester/Role.md`];
  box.write(Object.fromEntries(mine.map((path) => [path, "Mine\n"])));
  box.write({ [role]: `${pristine.replace("# Developer", "# Edited")}House rule\n`, [`${TEAM}/Settings.json`]: "{}" });

  await box.ok("init --agents Translator-2");
  const team = await box.team();
  assert.match(charterOf(team, "developer"), /^# Edited[^<]*House rule$/);
  assert.equal(charterOf(team, "tester"), "Mine");
  assert.match(box.read(`${TEAM}/Roles/Translator/Role.md`), /the team's Translator/);
  assert.match(await box.ok("agents"), /translator-2 +translator +- +\.pi\/.*\/Agents\/Translator-2/);

  await box.ok("init --force");
  assert.equal(box.read(role), `${pristine}House rule\n`);
  assert.match(charterOf(team, "tester"), /^# Tester/);
  assert.deepEqual([mine[0], mine[1], `${mine[2]}.old-1`].map((path) => box.read(path)), [
    "Mine\n",
    "Mine\n",
    "Mine\n",
  ]);
  assert.equal(box.read(`${TEAM}/Settings.json`), "{}");
  assert.equal((await box.task("T-0001")).title, "Keep me");
});

Deno.test("init warns of missing roles and says where their work goes", async () => {
  using box = new Sandbox();
  const output = await box.ok("init --no-git --agents developer");
  assert.match(output, /no ceo, no tester, no reviewer/);
  assert.match(output, /folded .*tester -> developer/);
  assert.ok(!exists(`${box.project}/.git`) && !exists(`${box.project}/.gitignore`));
});

Deno.test("a refused init changes nothing", async () => {
  using box = new Sandbox();
  await refusedUnchanged(box, 2, "init --project nowhere", /does not exist/);
  await refusedUnchanged(box, 2, "init --project ../home/.gitconfig", /not a folder/);
  await refusedUnchanged(box, 2, "init --agents ceo,../x", /cannot name an agent/);
  await refusedUnchanged(box, 2, "init --agents ,", /names nobody/);
  await refusedUnchanged(box, 2, "init --base a..b", /cannot name a branch/);
  await refusedUnchanged(box, 2, "init --no-git --base main", /no base/);
  await refusedUnchanged(box, 1, "init", /git is not on PATH[^]*--no-git/, { env: { PATH: box.env.HOME } });
  await refusedUnchanged(box, 1, "init", /no place for a repository/, { cwd: box.env.HOME });
  await refusedUnchanged(box, 1, "init", /has no SKILL.md/, { env: { TEAMWORK_SKILL_DIR: box.root } });
  box.write({ docs: "a file" });
  await refusedUnchanged(box, 1, "init", /--no-docs/);
  box.git("init", "-q", "--bare", "../bare");
  await refusedUnchanged(box, 1, "init --project ../bare", /git cannot work/);
  box.git("init", "-q");
  const foreign = { env: { GIT_TEST_ASSUME_DIFFERENT_OWNER: "1" } };
  await refusedUnchanged(box, 1, "init --no-docs", /dubious ownership/, foreign);
});

Deno.test("on a detached HEAD, init needs --base, and a team that can do without git does", async () => {
  using box = Sandbox.repository();
  box.git("checkout", "-q", "--detach");
  await refusedUnchanged(box, 1, "init", /not on a branch[^]*--base/);
  await refusedUnchanged(box, 1, "init --base nope", /no local branch/);
  assert.equal((await box.json("init --base main")).policy.base, "main");
  await box.ok("init --agents cfo");
  const { notes } = await setUpTeam(box.host(), { team: "flow" }, { docs: false, git: "if-present" });
  assert.match(notes.join(), /has no git/);
  assert.equal((await box.json("map --team flow")).base, null);
});

Deno.test("a repository with no commit gets none from init, and an empty one from repo", async () => {
  using box = new Sandbox();
  box.git("init", "-q", "-b", "dev");
  box.write({ staged: "1", loose: "2" });
  box.git("add", "staged");
  assert.match(await box.ok("init --no-docs"), /dev has no commit yet.*teamwork repo/);
  assert.equal(box.git("rev-list", "--all"), "");
  assert.equal((await box.json("repo")).committed, true);
  assert.deepEqual(tracked(box), [""]);
  assert.equal(box.git("status", "--porcelain"), "A  staged\n?? loose");
});

Deno.test("repo gives git to a team that had none", async () => {
  using box = new Sandbox();
  box.write({ "a.txt": "1\n" });
  await box.ok("init --no-git");
  await box.exits(1, "init --base main");
  await box.exits(1, "repo", { env: { TEAMWORK_AGENT: "developer" } });
  assert.ok(!exists(`${box.project}/.git`));
  const first = await box.json("repo --no-commit");
  assert.deepEqual([first.created, first.head, first.adoptedBy], [true, null, "MyProject"]);
  const second = await box.json("repo");
  assert.deepEqual([second.created, second.committed, second.uncommitted], [false, true, 0]);
  assert.ok(tracked(box).includes("a.txt"));
  assert.equal((await box.json("repo")).head, second.head);
  assert.equal((await box.json("map")).base, "main");
  assert.equal((await box.json('task add developer "Now on a branch"')).task.checkout, "worktree");
});

Deno.test("init does not start afresh over a team that git clean removed", async () => {
  using box = Sandbox.repository();
  await box.ok("init");
  box.git("clean", "-qfdx");
  await refusedUnchanged(box, 1, "init", /ledger restore/);
  await box.ok("ledger restore");
  assert.equal((await box.json("init")).created, false);
  assert.equal(box.git("status", "--porcelain"), "?? AGENTS.md\n?? docs/");
});

Deno.test("init adds to a workspace of the Python tool", async () => {
  using box = Sandbox.repository();
  box.write({
    [`${TEAM}/Roles/Developer/TaskQueue.md`]: "# Queue\n\n## T-0001 · Old work\n- priority: P1\n- status: todo\n",
    [`${TEAM}/Agents/Developer-1/WorkLog.md`]: "Old notes\n",
  });
  const { created, agents } = await box.json("init --agents reviewer");
  assert.deepEqual([created, agents], [false, ["developer-1", "reviewer"]]);
  assert.equal((await box.task("T-0001")).priority, "P1");
  assert.equal(box.read(`${TEAM}/Agents/Developer-1/WorkLog.md`), "Old notes\n");
});

Deno.test("two inits at once make one team", async () => {
  using box = Sandbox.repository();
  const results = await Promise.all([box.json("init"), box.json("init")]);
  assert.deepEqual(results.map(({ created }) => created).sort(), [false, true]);
  await box.ok("ledger verify");
});

Deno.test("the AGENTS.md block keeps the user's bytes, line endings and stray markers", async () => {
  using box = new Sandbox();
  const mine = "\uFEFF# Mine $& \r\n<!-- BEGIN teamwork -->\r\nkeep this\r\nand `<!-- END teamwork -->`";
  box.write({ "AGENTS.md": mine });
  await box.ok("agents-md");
  const once = box.read("AGENTS.md");
  assert.ok(once.startsWith(`${mine}\r\n\r\n<!-- BEGIN teamwork -->\r\n`));
  assert.doesNotMatch(once, /[^\r]\n/);
  assert.equal((await box.json("agents-md")).outcome, "unchanged");
  box.write({ "AGENTS.md": `${once.replace("## Teamwork", "## Stale")}After\r\n` });
  await box.ok("agents-md");
  assert.equal(box.read("AGENTS.md"), `${once}After\r\n`);

  Deno.writeFileSync(`${box.project}/AGENTS.md`, Uint8Array.of(0x63, 0x61, 0x66, 0xe9));
  await refusedUnchanged(box, 1, "agents-md", /not a UTF-8/);
});

Deno.test("a linked AGENTS.md is written through inside the project, and left alone outside it", async () => {
  using box = Sandbox.repository({ "CLAUDE.md": "# Rules\n" });
  Deno.symlinkSync("CLAUDE.md", `${box.project}/AGENTS.md`);
  await box.ok("init");
  assert.equal(Deno.readLinkSync(`${box.project}/AGENTS.md`), "CLAUDE.md");
  assert.match(box.read("CLAUDE.md"), /^# Rules\n\n<!-- BEGIN teamwork/);
  assert.ok((await ownDocs(await box.team())).includes("CLAUDE.md"));

  box.write({ "shared.md": "Shared\n" }, box.root);
  Deno.removeSync(`${box.project}/AGENTS.md`);
  Deno.symlinkSync("../shared.md", `${box.project}/AGENTS.md`);
  assert.match(await box.ok("init"), /outside the project/);
  await box.exits(1, "agents-md");
  assert.equal(box.read("../shared.md"), "Shared\n");
});

Deno.test("map shows the layout, the counts and who keeps each document", async () => {
  using box = Sandbox.repository({ "src/a": "", "e2e/a": "", "other/a": "", "go.mod": "" });
  await box.exits(1, "map");
  await box.ok("init");
  await box.ok('task add tester "One"');
  const map = await box.json("map");
  assert.deepEqual(map.layout, { code: ["src"], tests: ["e2e"], manifests: ["go.mod"] });
  assert.equal(map.roles.find(({ role }) => role === "tester").open, 1);
  assert.equal(map.documents.find(({ name }) => name === "Design.md").owner, "developer");
  assert.match(await box.ok("map"), /reviewer +0 +0 +reviewer-1, reviewer-2/);
});

Deno.test("without a team, the way in is run, and then init", async () => {
  using box = new Sandbox();
  assert.match(await box.exits(1, "status"), /there is no team in .*\n.*teamwork run "GOAL".*teamwork init/);
});
