import assert from "node:assert/strict";
import { build } from "../../scripts/build.ts";
import { ROOT } from "../support/files.ts";
import { Sandbox } from "../support/sandbox.ts";
import { inside, succeeds } from "./support.ts";

const DENO = Deno.execPath();

Deno.test("a teamwork installed from a clone works when the clone and Deno's cache are gone", async () => {
  using box = new Sandbox();
  const clone = `${box.root}/clone`;
  await succeeds(["git", "clone", "--quiet", `file://${ROOT}`, clone]);
  await succeeds([DENO, "task", "install", "--root", `${box.root}/my tools`], { cwd: clone });
  Deno.removeSync(clone, { recursive: true });
  const options = inside(box, { PATH: `${box.root}/my tools/bin:${box.bin}`, DENO_DIR: `${box.root}/empty-cache` });
  assert.equal(JSON.parse((await succeeds(["/bin/sh", "-c", "teamwork demo --json"], options)).out).stop, true);
});

Deno.test("record commands need only the environment, and to read and write the project", async () => {
  using box = Sandbox.repository();
  await box.ok("init");
  await build(`${box.root}/dist`);
  const permissions = ["--no-prompt", "--allow-env", `--allow-read=${box.project}`, `--allow-write=${box.project}`];
  const lines = [
    "task add developer One",
    "task next developer",
    "task list",
    "task show One",
    "board",
    "graph",
    "remember developer 日本語",
    "recall 日本語",
    "criteria add --id AC-1 --text works --owner developer --by ceo",
    "decision add --by ceo --decision yes --evidence measured",
    "policy show",
    "ledger show",
    "ledger verify",
  ];
  for (
    const entry of [["--no-config", `${box.root}/dist/teamwork.js`], [
      "--config",
      `${ROOT}/deno.json`,
      `${ROOT}/main.ts`,
    ]]
  ) {
    await box.ok(`task add developer Another --key k${entry.length}`);
    await box.run("criteria rm AC-1 --by ceo");
    Deno.removeSync((await box.team()).paths.index);
    for (const line of lines) {
      await box.ok(["task", "add", "tester", line, "--key", `${entry.length}-${lines.indexOf(line)}`]);
      await succeeds([DENO, "run", ...permissions, ...entry, ...line.split(" ")], inside(box));
    }
  }
});

Deno.test("compile embeds every part of the build, given a base runtime", async () => {
  using box = new Sandbox();
  // Deno's own executable stands in for the runtime that is normally downloaded. The result cannot be run.
  const { out } = await succeeds([DENO, "task", "--quiet", "compile", "--out", box.root], {
    env: { DENORT_BIN: DENO },
  });
  const embedded = new TextDecoder("latin1").decode(Deno.readFileSync(out.trim()));
  await build(`${box.root}/dist`);
  for (const { name } of Deno.readDirSync(`${box.root}/dist/parts`)) assert.ok(embedded.includes(`"${name}"`), name);
  assert.ok(embedded.includes("name: teamwork"), "the skill");
});
