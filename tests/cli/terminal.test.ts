import assert from "node:assert/strict";
import stringWidth from "string-width";
import { render } from "../../lib/cli/render.ts";
import { TOPICS } from "../../lib/cli/topics.ts";
import { commandPaths } from "../../lib/commands/_core/catalog.ts";
import { paint } from "../../lib/commands/_core/lines.ts";
import { selfCommand } from "../../lib/platform/self.ts";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("tables align with CJK and emoji, and wrap to the screen", async () => {
  const rows = [["日本語", "| one"], ["🚀", `| ${"word ".repeat(20)}`], [paint("red", "abc"), "| three"]];
  const lines = (await render(rows, { colour: true, columns: 40 })).trimEnd().split("\n");
  assert.deepEqual(lines.filter((line) => line.includes("|")).map((line) => stringWidth(line.split("|")[0])), [
    8,
    8,
    8,
  ]);
  assert.ok(lines.length > 3 && lines.every((line) => stringWidth(line) <= 40));
  assert.equal(lines.join(" ").match(/word/g).length, 20);
});

Deno.test("an agent's text cannot reach the terminal as a control sequence or a line of its own", async () => {
  using box = new Sandbox();
  await box.ok("init --no-git");
  const text = "a\x1b[2J\x9b\u202e\rb";
  await box.ok(["task", "add", "developer", `${text}\nSTOP`, `--body=${text}\nSTOP`]);
  for (const command of ["task list", "task show T-1", "ledger show", "status", "task show T-1 --json"]) {
    const output = await box.ok(command);
    assert.ok(![..."\x1b\x9b\u202e\r"].some((character) => output.includes(character)), command);
    assert.doesNotMatch(output, /^STOP/m);
  }
  assert.equal((await box.task("T-1")).body, `${text}\nSTOP`);
});

Deno.test("the overview fits a screen and names every command", async () => {
  using box = new Sandbox();
  const overview = await box.ok([]);
  assert.ok(overview.split("\n").length <= 24);
  const groups = new Set(commandPaths().map((path) => path.split(" ")[0]));
  assert.deepEqual([...groups].filter((name) => !new RegExp(`\\s${name}\\b`).test(overview)), []);
  assert.deepEqual(Object.values(TOPICS).flatMap((names) => names.split(" ")).filter((name) => !groups.has(name)), []);
});

Deno.test("every command has help with an example", async () => {
  using box = new Sandbox();
  for (const path of commandPaths()) assert.match(await box.ok(`${path} --help`), /Examples?\n {2}\S/, path);
});

Deno.test("bad command lines name the cause, suggest, and exit 2", async () => {
  using box = new Sandbox();
  assert.match(await box.exits(2, "staus"), /did you mean stats or status/);
  assert.match(await box.exits(2, "task lsit"), /did you mean task list/);
  assert.match(await box.exits(2, "task add developer x --priorty P1"), /did you mean --priority/);
  assert.match(await box.exits(2, "task add developer x --priority high"), /one of P0, P1, P2, P3/);
  assert.match(await box.exits(2, "task add developer fix the bug"), /quote text/);
  assert.match(await box.exits(2, 'remember "Tests need TZ"'), /takes AGENT TEXT, but was given 1 argument/);
  assert.match(await box.exits(2, "task list --limit many"), /--limit must be a .*number/);
  assert.deepEqual(Object.keys((await box.json("task add")).error), ["code", "message", "hint"]);
});

Deno.test("a hint keeps to the team that was named", async () => {
  using box = new Sandbox();
  await box.ok("init --no-git --team api");
  assert.match(await box.exits(1, "start --team api"), /harness set all[^]*Add --team api/);
  assert.doesNotMatch(await box.exits(1, "start"), /--team/);
});

function shell(box, script) {
  const options = { args: ["-c", script, "bash", ...selfCommand()], env: box.env, clearEnv: true, cwd: box.project };
  const { code, stdout, stderr } = new Deno.Command(`${box.bin}/bash`, options).outputSync();
  return { code, stdout: new TextDecoder().decode(stdout), stderr: new TextDecoder().decode(stderr) };
}

Deno.test("a closed pipe ends the output quietly", () => {
  using box = new Sandbox();
  assert.deepEqual(shell(box, 'set -o pipefail; "$@" --help | true'), { code: 0, stdout: "", stderr: "" });
});

Deno.test("bash completes commands, options and choices", async () => {
  using box = new Sandbox();
  box.write({ "completions.sh": await box.ok("completions bash") });
  const complete = (line) =>
    shell(
      box,
      `. ./completions.sh; COMP_WORDS=(${line}); COMP_CWORD=$((\${#COMP_WORDS[@]} - 1)); _teamwork; echo \${COMPREPLY[@]}`,
    )
      .stdout.trim();
  assert.equal(complete("teamwork ledg"), "ledger");
  assert.equal(complete("teamwork --team task task re"), "reclaim");
  assert.equal(complete("teamwork task add developer x --pri"), "--priority");
  assert.equal(complete("teamwork task add developer x --priority P"), "P0 P1 P2 P3");
});
