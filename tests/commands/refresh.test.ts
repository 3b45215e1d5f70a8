import assert from "node:assert/strict";
import { resolve } from "pathe";
import { exists, readText } from "../../lib/platform/files.ts";
import { snapshot } from "../support/files.ts";
import { Sandbox } from "../support/sandbox.ts";

const SHIPPED = snapshot(resolve(import.meta.dirname, "../../skill"));

function installed(folder) {
  const { ".teamwork-files.json": _manifest, ...files } = snapshot(folder);
  return files;
}

Deno.test("refresh installs the built-in skill where the user's hosts look", async () => {
  using box = new Sandbox();
  const home = box.env.HOME;
  await box.exits(1, "refresh --check");
  assert.match(await box.ok("refresh --dry-run"), /add +SKILL.md/);
  assert.deepEqual(Object.keys(snapshot(home)), [".gitconfig"]);
  assert.match(await box.ok("refresh"), /Reload/);
  assert.deepEqual(installed(`${home}/.agents/skills/teamwork`), SHIPPED);
  assert.ok(!exists(`${home}/.claude`));
  await box.ok("refresh --check");
  assert.doesNotMatch(await box.ok("refresh"), /Reload/);

  Deno.mkdirSync(`${home}/.claude`);
  assert.equal(await box.ok("refresh --quiet"), "");
  await box.ok("refresh --host pi,codex,gemini,opencode,copilot");
  for (const folder of [".claude", ".pi/agent", ".codex", ".gemini", ".config/opencode", ".copilot"]) {
    assert.ok(exists(`${home}/${folder}/skills/teamwork/SKILL.md`), folder);
  }
  await box.ok("refresh --host copilot --scope project");
  assert.ok(exists(`${box.project}/.github/skills/teamwork/SKILL.md`));
  assert.match(await box.exits(2, "refresh --host constructor"), /--dest/);
});

Deno.test("refresh deletes only what it wrote, and keeps a copy of what the user changed", async () => {
  using box = new Sandbox();
  box.write({ "from/SKILL.md": "1", "from/roles/gone.md": "1", "from/roles/edited.md": "1", "from/other": "1" });
  Deno.symlinkSync(`${box.env.HOME}/.gitconfig`, `${box.project}/from/roles/link.md`);
  box.write({ "to/roles/mine.md": "mine", "victim": "1" });
  await box.ok("refresh --source from --dest to");
  const manifest = JSON.parse(box.read("to/.teamwork-files.json"));
  assert.deepEqual(Object.keys(manifest), ["SKILL.md", "roles/edited.md", "roles/gone.md"]);

  Deno.removeSync(`${box.project}/from/roles`, { recursive: true });
  box.write({ "from/SKILL.md": "2", "to/SKILL.md": "changed", "to/roles/edited.md": "changed" });
  box.write({ "to/.teamwork-files.json": JSON.stringify({ ...manifest, "../victim": manifest["SKILL.md"] }) });
  const { destinations: [{ changes }] } = await box.json("refresh --dest to", { env: { TEAMWORK_SOURCE: "from" } });
  assert.deepEqual(changes.map(({ action, path }) => `${action} ${path}`), ["update SKILL.md", "delete roles/gone.md"]);
  assert.ok(!exists(`${box.project}/to/roles/gone.md`));
  assert.deepEqual(
    ["SKILL.md", changes[0].backup, "roles/edited.md", "roles/mine.md", "../victim"].map((path) =>
      box.read(`to/${path}`)
    ),
    ["2", "changed", "changed", "mine", "1"],
  );
  assert.match(await box.exits(1, "refresh --source home --dest to"), /no SKILL.md/);
  assert.match(await box.exits(1, "refresh --dest victim"), /is a file/);
});

Deno.test("a checkout is fast-forwarded, unless it is dirty or the run only looks", async () => {
  using box = Sandbox.repository({ "skill/SKILL.md": "1" });
  const clone = `${box.root}/clone`;
  box.git("clone", "-q", ".", clone);
  box.commit({ "skill/SKILL.md": "2" });
  const refresh = "refresh --source ../clone --dest ../to";
  const before = snapshot(box.root);
  await box.exits(1, `${refresh} --check`);
  await box.ok(`${refresh} --dry-run`);
  await box.exits(2, `${refresh} --branch main:other`);
  assert.deepEqual(snapshot(box.root), before);
  await box.ok(`${refresh} --no-fetch`);
  assert.equal(box.read("../to/SKILL.md"), "1");
  await box.ok(refresh);
  assert.equal(box.read("../to/SKILL.md"), "2");

  box.commit({ "skill/SKILL.md": "3" });
  box.write({ "skill/SKILL.md": "dirty" }, clone);
  assert.match(await box.ok(refresh), /fast-forward skipped/);
  assert.equal(box.read("../to/SKILL.md"), "dirty");
});

Deno.test("--repo creates a mirror beside the skills folder, and --mirror follows it", async () => {
  using box = Sandbox.repository({ "SKILL.md": "1" });
  const skill = () => readText(`${box.env.HOME}/.agents/skills/teamwork/SKILL.md`);
  assert.match(await box.exits(1, "refresh --mirror"), /--repo URL/);
  await box.exits(1, "refresh --repo . --dry-run");
  await box.exits(1, "refresh --repo missing");
  assert.deepEqual(Object.keys(snapshot(box.env.HOME)), [".gitconfig"]);
  await box.ok("refresh --repo .");
  assert.ok(exists(`${box.env.HOME}/.agents/.teamwork-source/.git`));
  assert.equal(skill(), "1");
  box.commit({ "SKILL.md": "2" });
  await box.ok("refresh --mirror");
  assert.equal(skill(), "2");
  assert.match(await box.exits(1, "refresh --repo other"), /another repository/);
});
