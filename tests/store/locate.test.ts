import assert from "node:assert/strict";
import { setCurrentTeam } from "../../lib/store/locate.ts";
import { requireTeam } from "../../lib/store/require-team.ts";
import { Sandbox } from "../support/sandbox.ts";
import { bareTeam } from "./support.ts";

Deno.test("a team is found from sub-folders, worktrees and symbolic links, but not from another repository", async () => {
  using box = Sandbox.repository({ "src/deep/a.txt": "a" });
  const { paths } = await bareTeam(box);
  box.git("worktree", "add", "-q", "-b", "work", `${box.root}/elsewhere`);
  Deno.symlinkSync(`${box.project}/src/deep`, `${box.root}/link`);
  for (const cwd of [`${box.project}/src/deep`, `${box.root}/elsewhere/src`, `${box.root}/link`, paths.runtime]) {
    assert.equal(requireTeam(box.host({ cwd })).paths.folder, paths.folder, cwd);
  }
  const outside = { cwd: box.env.HOME };
  assert.equal(requireTeam(box.host(outside), { project: "../link" }).project, box.project);
  assert.equal(requireTeam(box.host({ ...outside, env: { TEAMWORK_PROJECT: box.project } })).project, box.project);

  box.git("init", "-q", "vendor");
  assert.throws(() => requireTeam(box.host({ cwd: `${box.project}/vendor` })), { code: "no-team" });
  assert.throws(() => requireTeam(box.host(outside)), { code: "no-team" });
  assert.throws(() => requireTeam(box.host(), { project: "nowhere" }), { code: "no-folder" });
});

Deno.test("of several teams, the option outranks the environment, the current team and the project's name", async () => {
  using box = new Sandbox();
  const chosen = (selection, options) => requireTeam(box.host(options), selection).name;
  const alpha = await bareTeam(box, "Alpha");
  assert.equal(chosen(), "Alpha");
  const beta = await bareTeam(box, "BetaTeam");
  assert.throws(chosen, { code: "unknown-team", hint: /Alpha, BetaTeam/ });
  await bareTeam(box, "MyProject");
  assert.equal(chosen(), "MyProject");
  setCurrentTeam(alpha);
  setCurrentTeam(requireTeam(box.host({ env: { TEAMWORK_AGENT: "developer" } }), { team: beta.name }));
  assert.equal(chosen(), "Alpha");
  assert.equal(chosen({}, { cwd: beta.paths.runtime }), "BetaTeam");
  assert.equal(chosen({}, { env: { TEAMWORK_TEAM: "beta-team" } }), "BetaTeam");
  assert.equal(chosen({ team: "my project" }, { env: { TEAMWORK_TEAM: "beta-team" } }), "MyProject");
  assert.throws(() => chosen({ team: "../.." }), { code: "unknown-team" });
});
