import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";

const at = (name) => `${name}@agents.nidvue.com`;

function commitAs(box, name, email, message, ...options) {
  box.git("-c", `user.name=${name}`, "-c", `user.email=${email}`, "commit", "--allow-empty", "-m", message, ...options);
}

Deno.test("identity shows a role's commit identity, with or without a team", async () => {
  using box = Sandbox.repository();
  assert.equal(await box.ok("identity --role developer-2"), `Developer <${at("developer")}>\n`);
  const env = { TEAMWORK_IDENTITY_DOMAIN: "example.org" };
  assert.equal(await box.ok("identity --role po", { env }), "Product Manager <productmanager@example.org>\n");
  await box.exits(1, "identity --role poet");
  await box.ok("init --agents poet");
  assert.match(await box.ok("identity"), /^CEO <.*Poet </s);
});

Deno.test("identity --audit checks the author, the committer and the trailer", async () => {
  using box = Sandbox.repository();
  assert.match(await box.ok("identity --audit"), /1 commit in HEAD: 0 ok, 1 skipped/);
  await box.exits(1, "identity --audit --strict-authors");
  const acting = "change\n\nActing role: Developer";
  const bot = "dependabot[bot]";
  for (
    const [code, expected, ...commit] of [
      [0, /1 ok/, "Developer", at("developer"), acting],
      [0, /1 ok/, bot, `49699333+${bot}@users.noreply.github.com`, "bump"],
      [1, /not that bot's/, bot, "bot@example.com", "bump"],
      [1, /is missing/, "Developer", at("developer"), "change"],
      [1, /says Developer/, "Tester", at("tester"), acting],
      [1, /belongs to Tester/, "Developer", at("tester"), acting],
      [1, /no role's address/, "Developer", at("nobody"), acting],
      [1, /the committer is CEO/, "CEO", at("ceo"), acting, `--author=Developer <${at("developer")}>`],
    ]
  ) {
    commitAs(box, ...commit);
    assert.match(await box.exits(code, "identity --audit"), expected);
  }
  box.git("update-ref", "refs/remotes/origin/main", "HEAD~3");
  assert.match(await box.exits(1, "identity --audit"), /3 commits in origin\/main\.\.HEAD/);

  const [head, base] = box.git("rev-parse", "HEAD", "HEAD~1").split("\n");
  const merge = box.git("commit-tree", "HEAD^{tree}", "-p", base, "-p", head, "-m", `Merge ${head} into ${base}`);
  assert.match(await box.ok(`identity --audit --strict-authors --range HEAD..${merge}`), /forge's own merge/);
  await box.exits(2, "identity --audit --range=--all");
  await box.exits(2, "identity --audit --range nowhere..HEAD");
});
