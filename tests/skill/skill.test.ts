import assert from "node:assert/strict";
import { dirname, join, relative, resolve } from "pathe";
import { load } from "js-yaml";
import { BUILT_IN_ROLES } from "../../lib/engine/roles.ts";
import { charterOf } from "../../lib/workflow/charter.ts";
import { EMBEDDED_SKILL } from "../../lib/workflow/skill-embedded.ts";
import { filesUnder } from "../support/files.ts";
import { Sandbox } from "../support/sandbox.ts";

const FOLDER = resolve(import.meta.dirname, "../../skill");
const SKILL = EMBEDDED_SKILL.get("SKILL.md");
const AGENTS = ".pi/Teamwork/Teams/MyProject/Agents";

Deno.test("every file in skill/ is embedded under its own path", () => {
  const onDisk = filesUnder(FOLDER).map((path) => [relative(FOLDER, path), Deno.readTextFileSync(path)]);
  assert.deepEqual([...EMBEDDED_SKILL.keys()].sort(), onDisk.map(([path]) => path), "see skill-embedded.ts");
  for (const [path, text] of onDisk) assert.equal(EMBEDDED_SKILL.get(path), text, path);
});

Deno.test("SKILL.md has the front matter of an Agent Skill, and links to each reference", () => {
  const { name, description } = load(/^---\n([^]*?)\n---\n/.exec(SKILL)[1]);
  assert.equal(name, "teamwork");
  assert.ok(description.length > 0 && description.length <= 1024);
  const links = [...SKILL.matchAll(/\]\(([^)]+)\)/g)].map((match) => match[1]);
  const references = [...EMBEDDED_SKILL.keys()].filter((path) => path.startsWith("references/"));
  assert.deepEqual([...new Set(links)].sort(), references.sort());
});

Deno.test("each built-in role has a charter that names its test layer and no command", async () => {
  using box = new Sandbox();
  await box.ok("init --no-git --agents ceo");
  const team = await box.team();
  for (const [role, { title, layer }] of BUILT_IN_ROLES) {
    const charter = charterOf(team, role);
    assert.ok(charter.startsWith(`# ${title}\n`), role);
    assert.ok(role === "ceo" || charter.includes(`test layer is \`${layer}\``), role);
    assert.doesNotMatch(charter, /teamwork \w|<!--|\{\{/, role);
  }
});

Deno.test("all that an agent reads at start stays under 16 kB, even with a full memory", async () => {
  using box = new Sandbox();
  await box.ok("init --no-git --roster full");
  const team = await box.team();
  const longest = [...BUILT_IN_ROLES.keys()].sort((a, b) => charterOf(team, b).length - charterOf(team, a).length)[0];
  for (let n = 0; n < 30; n++) {
    await box.ok(["remember", longest, `Fact ${n}: ${"a long sentence. ".repeat(100)}`, "--by", longest]);
    await box.ok(["global", `Rule ${n}: ${"a long sentence. ".repeat(100)}`]);
  }
  const parts = [SKILL, box.read("AGENTS.md"), charterOf(team, longest), await box.ok(["load", longest])];
  assert.match(parts[3], /Fact \d/);
  const sizes = parts.map((text) => new TextEncoder().encode(text).length);
  assert.ok(sizes.reduce((sum, size) => sum + size) < 16_000, sizes.join(" + "));
});

Deno.test("TEAMWORK_SKILL_DIR overrides the files that it has", async () => {
  using box = new Sandbox();
  box.write({ "SKILL.md": "Ours", "roles/developer.md": "# Our developer\r\n" }, `${box.root}/own`);
  box.env.TEAMWORK_SKILL_DIR = `${box.root}/own`;
  await box.ok("init --no-git");
  const team = await box.team();
  assert.match(charterOf(team, "developer"), /^# Our developer\n\n## In this team/);
  assert.match(charterOf(team, "tester"), /^# Tester/);
  await box.ok("refresh --dest installed");
  assert.equal(box.read("installed/SKILL.md"), "Ours");
});

Deno.test("the plan in SKILL.md applies", async () => {
  using box = Sandbox.repository();
  await box.ok("init");
  await box.ok("plan apply -", { stdin: /```yaml\n([^]*?)```/.exec(SKILL)[1] });
  assert.equal((await box.task("e2e")).role, "tester");
});

Deno.test("an author and a reviewer who do just what their StartHere.md says land a change", async () => {
  using box = Sandbox.repository();
  await box.ok('init --check "test -f feature.txt"');
  await box.ok('task add developer "Add the feature"');
  for (const agent of ["Developer", "Reviewer-1"]) {
    const page = box.read(`${AGENTS}/${agent}/StartHere.md`);
    assert.ok(box.read(join(dirname(`${AGENTS}/${agent}/StartHere.md`), /\]\((.*?)\)/.exec(page)[1])));
    let cwd = box.project;
    for (const [, line] of page.matchAll(/^teamwork (?!.*--result fail)(.*)$/gm)) {
      const output = await box.ok(line, { cwd });
      if (!line.startsWith("branch start")) continue;
      cwd = (await box.task("T-0001")).worktree;
      assert.ok(output.includes(cwd));
      box.write({ "feature.txt": "done\n" }, cwd);
    }
  }
  assert.equal(box.git("show", "main:feature.txt"), "done");
  assert.equal((await box.task("T-0001")).status, "done");
  assert.equal(box.git("status", "--porcelain"), "");
});

Deno.test("what init writes into a project is left alone by deno fmt", async () => {
  using box = Sandbox.repository();
  await box.ok("init");
  const { success, stderr } = await new Deno.Command(Deno.execPath(), {
    args: ["fmt", "--check", "--no-config", "AGENTS.md", "docs"],
    cwd: box.project,
    env: box.env,
    clearEnv: true,
  }).output();
  assert.ok(success, new TextDecoder().decode(stderr));
});
