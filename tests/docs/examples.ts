/** Runs the manual's `sh` blocks in a real shell, with the built program on PATH. */
import assert from "node:assert/strict";
import { dirname } from "pathe";
import { findExecutable, runProcess } from "../../lib/platform/process.ts";
import { writeLauncher } from "../../lib/platform/self.ts";
import { build } from "../../scripts/build.ts";
import { blocksIn, SECTIONS } from "./pages.ts";
import { SITUATIONS, SKIPPED } from "./situations.ts";

const PROJECT = {
  "README.md": "# Greeter\n",
  ".gitignore": ".env\nnode_modules/\n",
  ".env": "GREETING=Hello\n",
  "package.json": JSON.stringify({ name: "greeter", scripts: { test: "node --test" } }),
  "package-lock.json": JSON.stringify({ name: "greeter", lockfileVersion: 3, packages: { "": { name: "greeter" } } }),
  "greet.js": 'exports.greet = (name) => "Hello, " + name;\n',
  "greet.test.js": 'require("assert").equal(require("./greet.js").greet("you"), "Hello, you");\n',
};

/** Every section that has something to run, with its situation. */
export const EXAMPLES = SECTIONS.flatMap((section) => {
  const scripts = blocksIn(section, "sh").filter((script) => !SKIPPED.some(({ start }) => script.startsWith(start)));
  return scripts.length > 0 ? { name: section.name, scripts, ...SITUATIONS[section.name] } : [];
});

/** Builds the program into a scratch folder. */
export async function buildProgram() {
  const folder = Deno.makeTempDirSync({ prefix: "teamwork-manual-" });
  await build(folder);
  return {
    command: [Deno.execPath(), "run", "--allow-all", "--no-config", `${folder}/teamwork.js`],
    [Symbol.dispose]: () => Deno.removeSync(folder, { recursive: true }),
  };
}

function write(folder, files) {
  for (const [path, text] of Object.entries(files)) {
    Deno.mkdirSync(dirname(`${folder}/${path}`), { recursive: true });
    Deno.writeTextFileSync(`${folder}/${path}`, text);
  }
}

/** Every command must exit 0, unless its comment starts with `exits N`. */
const strict = (script) => script.replace(/^(.+?) +# exits (\d+).*$/gm, 'code=0; $1 || code=$$?; test "$$code" = $2');

/** Runs an example in a new project at `cwd`. `env.PATH` is one scratch folder, which gains `teamwork` and npm. */
export async function runExample(
  { scripts, files = {}, before = "", after = "", typed, agents },
  program,
  { cwd, env },
) {
  writeLauncher(env.PATH, program.command);
  for (const tool of ["node", "npm"].filter((tool) => !findExecutable(tool, env))) {
    const path = findExecutable(tool, Deno.env.toObject());
    assert.ok(path, `the manual's examples need ${tool}`);
    Deno.symlinkSync(path, `${env.PATH}/${tool}`);
  }
  write(env.HOME, { ".npmrc": "offline=true\nupdate-notifier=false\naudit=false\n" });
  const shell = (script, stdin) => {
    write(env.HOME, { "block.sh": `set -exo pipefail\nexec 2>&1\n${strict(script)}` });
    const onTerminal =
      () => [findExecutable("script", Deno.env.toObject()), "-qec", 'bash "$HOME/block.sh"', "/dev/null"];
    return runProcess(stdin ? onTerminal() : ["bash", `${env.HOME}/block.sh`], { cwd, env, stdin, timeoutMs: 120_000 });
  };
  const pass = async (script, stdin) => {
    const { code, stdout, stderr } = await shell(script, stdin);
    assert.equal(code, 0, `the last command here failed:\n${stdout}${stderr}`);
  };
  write(cwd, PROJECT);
  await pass("git init -q -b main && git add README.md .gitignore *.js* && git commit -qm first");
  write(cwd, files);
  try {
    await pass(before);
    for (const script of scripts) await pass(script, typed);
    await pass(after);
  } finally {
    // Ends the supervisors and monitors that the example left in the background.
    if (agents) await shell("teamwork uninstall");
  }
}

/** Runs examples a few at a time, and fails with every one that failed. */
export async function runAll(examples, run) {
  assert.ok(examples.length > 0);
  const [queue, failures] = [examples.values(), []];
  const work = async () => {
    for (const example of queue) {
      await run(example).catch((error) => failures.push(`${example.name}: ${error.message}`));
    }
  };
  await Promise.all([work(), work(), work()]);
  if (failures.length > 0) assert.fail(failures.join("\n\n"));
}
