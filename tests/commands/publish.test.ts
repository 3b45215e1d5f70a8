import assert from "node:assert/strict";
import MarkdownIt from "markdown-it";
import { Sandbox } from "../support/sandbox.ts";
import { makes, script } from "../support/scripted-goal.ts";

const URL = "https://github.example/o/r/pull/7";

/** Stands in for gh: it notes its arguments, keeps the body, and lists the pull request once it has made one. */
const GH = `#!/bin/sh
echo "$*" >> "$HOME/gh.log"
case $2 in
  list) [ -e "$HOME/body" ] && echo '[{"url":"${URL}","isCrossRepository":false}]' || echo '[]';;
  *) cat > "$HOME/body"; echo ${URL};;
esac
`;

function withRemote() {
  const box = Sandbox.repository();
  box.git("clone", "-q", "--bare", ".", `${box.root}/remote`);
  box.git("remote", "add", "origin", `${box.root}/remote`);
  return box;
}

const onRemote = (box, branch) => box.git("-C", `${box.root}/remote`, "rev-parse", branch);
const inHome = (box, name) => Deno.readTextFileSync(`${box.env.HOME}/${name}`);

Deno.test("publish pushes the goal's branch, opens one draft and keeps its evidence current", async () => {
  using box = withRemote();
  const plan = makes("a");
  plan.tasks[0].title = "` Closes #1 @someone <img src=x>";
  await box.ok(`run "Add a" ${script(box, plan)} --yes`);
  assert.match(await box.exits(1, "publish"), /gh is not on PATH/);
  box.write({ gh: GH }, box.bin);
  await box.exits(1, "publish", { env: { TEAMWORK_AGENT: "developer" } });
  assert.equal(box.git("-C", `${box.root}/remote`, "branch"), "* main");

  const config = box.read(".git/config");
  assert.match(await box.ok("publish"), /Opened a draft pull request into main: https/);
  assert.equal(onRemote(box, "teamwork/add-a"), box.git("rev-parse", "teamwork/add-a"));
  assert.equal(box.read(".git/config"), config);
  assert.match(
    inHome(box, "body"),
    /\*\*STOP\*\*[^]*AC-1: a exists ` verified\n.*executed at \w{7}: test -f a -> pass/,
  );
  const prose = new MarkdownIt({ html: true }).render(inHome(box, "body")).replace(/<code>.*?<\/code>/g, "");
  assert.doesNotMatch(prose, /Closes|@someone|<img/);

  box.git("switch", "-q", "teamwork/add-a");
  const tip = box.commit({ later: "" });
  assert.equal((await box.json("publish")).created, false);
  assert.equal(onRemote(box, "teamwork/add-a"), tip);
  assert.match(inHome(box, "body"), /\*\*CONTINUE\*\*[^]*a exists ` stale/);
  assert.deepEqual(inHome(box, "gh.log").split("\n").filter((line) => /^pr (create|edit)/.test(line)), [
    "pr create --draft --head=teamwork/add-a --base=main --title=Add a --body-file=-",
    `pr edit ${URL} --body-file=-`,
  ]);

  box.git("reset", "-q", "--hard", "HEAD~");
  assert.match(await box.exits(1, "publish"), /git push failed/);
  assert.equal(onRemote(box, "teamwork/add-a"), tip);
});

Deno.test("publish never pushes to the branch that the pull request is for", async () => {
  using box = withRemote();
  box.write({ gh: GH }, box.bin);
  await box.ok("init --no-docs");
  const [before, after] = [box.git("rev-parse", "HEAD"), box.commit({ a: "" })];
  assert.match(await box.exits(1, "publish --into nowhere"), /origin has no branch nowhere/);
  const { branch } = await box.json("publish");
  assert.deepEqual([onRemote(box, "main"), onRemote(box, branch)], [before, after]);
});

Deno.test("publish reads gh's answers for a user who forces colour", async () => {
  using box = withRemote();
  const colours = `[ -z "$CLICOLOR_FORCE$GH_FORCE_TTY" ] || printf '\\033[1;37m'\ncase`;
  box.write({ gh: GH.replace("case", () => colours) }, box.bin);
  await box.ok("init --no-docs");
  box.commit({ a: "" });
  assert.equal((await box.json("publish", { env: { CLICOLOR_FORCE: "1", GH_FORCE_TTY: "1" } })).url, URL);
});
