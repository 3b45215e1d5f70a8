import assert from "node:assert/strict";
import { accountsFor, noteAccount } from "../../../lib/supervisor/rotation.ts";
import { profileEnv } from "../../../lib/supervisor/user-settings.ts";
import { scriptedTeam, WRITE_OWN_FILE } from "../../support/crew.ts";
import { filesUnder } from "../../support/files.ts";
import { Sandbox } from "../../support/sandbox.ts";
import { roleFile, seatBox } from "../../support/seats.ts";

const SECRET = "open-sesame";

Deno.test("a secret reaches the agent, and no output, ledger or role file", async () => {
  await using box = seatBox({ "reviewer.md": roleFile('printf %s "$MY_TOKEN" > ../seen; echo ok') });
  let output = await box.ok("profile set Work --provider command --secret MY_TOKEN", { stdin: `${SECRET}\r\n` });
  await box.ok("quick-start");
  await box.ok("stop-agent reviewer");
  await box.ok("start-agent reviewer --profile work");
  await box.ask("reviewer");
  assert.equal(box.read("../seen"), SECRET);
  await box.ok("shutdown");

  for (const line of ["profile list", "profile show work --provider command", "status"]) {
    output += await box.ok(line) + await box.ok(`${line} --json`);
  }
  for (const option of [`--env MY_TOKEN=${SECRET}`, `--env ${SECRET}`, `--secret A=${SECRET}`]) {
    output += await box.exits(2, `profile set work --provider command ${option}`);
  }
  output += await box.exits(2, `profile set work --provider claude --endpoint https://me:${SECRET}@example.com`);
  const file = `${box.env.HOME}/.teamwork/profiles/command.json`;
  const modes = [file, `${box.env.HOME}/.teamwork`].map((path) => Deno.statSync(path).mode & 0o777);
  assert.deepEqual(modes, [0o600, 0o700]);
  Deno.writeTextFileSync(file, `[${SECRET}]`);
  output += await box.exits(1, "profile list");
  assert.match(output, /MY_TOKEN/);
  assert.ok(!output.includes(SECRET));
  const files = [...filesUnder(box.project)];
  assert.ok(files.some((path) => path.endsWith("Ledger.jsonl")));
  assert.deepEqual(files.filter((path) => Deno.readTextFileSync(path).includes(SECRET)), []);
});

Deno.test("a profile's endpoint is not given the key of the shell, and settings can be taken back", async () => {
  using box = new Sandbox();
  await box.ok("profile set gate --provider claude-code --endpoint https://example.com/v1 --env A=1 --env B=2");
  await box.ok("profile set gate --provider claude --unset A");
  const inherited = { ...box.env, ANTHROPIC_API_KEY: "mine" };
  assert.deepEqual(profileEnv(inherited, { harness: "claude", profile: "gate" }), {
    ...box.env,
    ANTHROPIC_BASE_URL: "https://example.com/v1",
    B: "2",
  });
  await box.ok("profile remove gate --provider claude");
  assert.throws(() => profileEnv(inherited, { harness: "claude", profile: "gate" }), { code: "unknown-profile" });
});

Deno.test("rotation is least recently used first, keeps an agent with its sessions, and spares what is pinned", async () => {
  using box = Sandbox.repository();
  await box.ok("init --no-docs");
  const team = await box.team();
  const choice = { harness: "pi", mode: "edit" };
  const order = (agent, more) => accountsFor(team, { ...choice, ...more }, agent).map(({ profile }) => profile);
  assert.deepEqual(order("one"), [undefined]);
  for (const name of ["a", "b", "c"]) await box.ok(`profile set ${name} --provider pi --config-dir ${name}`);
  await box.ok("profile set private --provider pi --rotate false");
  noteAccount(team, { ...choice, profile: "b" }, "one");
  noteAccount(team, { ...choice, profile: "a" }, "two");
  assert.deepEqual(order("three"), ["c", "b", "a"]);
  assert.deepEqual(order("two"), ["a", "c", "b"]);
  assert.deepEqual([order("one", { profile: "private" }), order("one", { version: "1" })], [["private"], [undefined]]);
});

Deno.test("a rate limit rotates to another profile at no attempt", async () => {
  using box = await scriptedTeam({ work: `test "$ACCOUNT" = spent && exit 75; ${WRITE_OWN_FILE}` });
  for (const name of ["spent", "fresh"]) await box.ok(`profile set ${name} --provider command --env ACCOUNT=${name}`);
  await box.ok("task add developer Feature --key feature");
  await box.ok("start --watch");
  const runs = (await box.runs()).map(({ job, profile, status }) => `${job} ${profile} ${status}`);
  assert.deepEqual(runs, ["work spent rate-limited", "work fresh completed", "review fresh completed"]);
  const { status, attempts } = await box.task("feature");
  assert.deepEqual([status, attempts], ["done", 0]);
});
