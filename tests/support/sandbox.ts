import assert from "node:assert/strict";
import { dirname } from "pathe";
import { runCli } from "../../lib/cli/cli.ts";
import { FACES } from "../../lib/cli/terminal.ts";
import { SILENT } from "../../lib/commands/_core/call.ts";
import { findExecutable } from "../../lib/platform/executable.ts";
import { openTeam } from "../../lib/store/open.ts";

const REAL_ENV = Deno.env.toObject();
const TOOLS = "git sh bash env cat cp mv rm ls mkdir ln touch chmod echo printf test true false sleep grep sed awk " +
  "head tail tr wc sort seq cut tee yes date dirname basename mktemp uname kill setsid ps";

// Tests see only these programs, so that no agent CLI installed on the machine can be reached.
function toolFolder(root) {
  Deno.mkdirSync(`${root}/bin`);
  for (const tool of TOOLS.split(" ")) {
    const path = findExecutable(tool, REAL_ENV);
    if (path) Deno.symlinkSync(path, `${root}/bin/${tool}`);
  }
  Deno.symlinkSync(Deno.execPath(), `${root}/bin/deno`);
  return `${root}/bin`;
}

/** A scratch project with its own HOME and PATH. Use it as `using box = new Sandbox()`. */
export class Sandbox {
  root = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "teamwork-test-" }));
  project = `${this.root}/my project`;
  bin = toolFolder(this.root);
  env = {
    HOME: `${this.root}/home`,
    PATH: this.bin,
    DENO_DIR: REAL_ENV.DENO_DIR ?? `${REAL_ENV.XDG_CACHE_HOME ?? `${REAL_ENV.HOME}/.cache`}/deno`,
    DENO_NO_UPDATE_CHECK: "1",
    GIT_CONFIG_NOSYSTEM: "1",
    NO_COLOR: "1",
    TEAMWORK_DEBUG: "1",
  };
  /** Added to the real time. */
  clockOffsetMs = 0;

  constructor() {
    Deno.mkdirSync(this.project);
    Deno.mkdirSync(this.env.HOME);
    Deno.writeTextFileSync(`${this.env.HOME}/.gitconfig`, "[user]\nname = User\nemail = user@example.com\n");
  }

  /** A sandbox whose project is a repository on `main`, with these files committed. */
  static repository(files = { "README.md": "# Project\n" }) {
    const box = new Sandbox();
    box.git("init", "-q", "-b", "main");
    box.commit(files, "first");
    return box;
  }

  /** A sandbox with a team that has no git. `options` are those of `init`. */
  static async withoutGit(options = "") {
    const box = new Sandbox();
    await box.ok(`init --no-git ${options}`);
    return box;
  }

  host({ cwd = this.project, env = {} } = {}) {
    return { cwd, env: { ...this.env, ...env }, now: () => new Date(Date.now() + this.clockOffsetMs) };
  }

  /** Runs a command line in this process. Options: `cwd`, `env`, `stdin`, `signal`, and `io` to override. */
  async run(argv, options = {}) {
    const result = { code: 0, stdout: "", stderr: "" };
    const io = {
      progress: (line) => result.stderr += `${line}\n`,
      stdin: () => new Blob([options.stdin ?? ""]).stream(),
      interrupted: () => options.signal ?? SILENT.interrupted(),
      faces: FACES,
      ...options.io,
    };
    const terminal = { out: (text) => result.stdout += text, err: (text) => result.stderr += text, colour: false, io };
    result.code = await runCli(words(argv), this.host(options), terminal);
    return result;
  }

  /** Runs a command that must exit with `code`, and returns all that it printed. */
  async exits(code, argv, options) {
    const { stdout, stderr, ...result } = await this.run(argv, options);
    assert.equal(result.code, code, `teamwork ${words(argv).join(" ")} exited ${result.code}\n${stdout}${stderr}`);
    assert.doesNotMatch(stderr, /^\s+at .*\.ts:\d+/m);
    return stdout + stderr;
  }

  ok(argv, options) {
    return this.exits(0, argv, options);
  }

  /** Runs a command with `--json` and returns the value, whatever the exit code. */
  async json(argv, options) {
    const value = JSON.parse((await this.run(["--json", ...words(argv)], options)).stdout);
    assert.notEqual(value?.error?.code, "unexpected", value?.error?.message);
    return value;
  }

  async task(handle) {
    return (await this.json(["task", "show", handle])).task;
  }

  team(name) {
    return openTeam(this.host(), { team: name });
  }

  git(...args) {
    const output = new Deno.Command(`${this.bin}/git`, { args, cwd: this.project, env: this.env, clearEnv: true })
      .outputSync();
    assert.ok(output.success, `git ${args.join(" ")}: ${new TextDecoder().decode(output.stderr)}`);
    return new TextDecoder().decode(output.stdout).trim();
  }

  /** Writes files, by paths relative to the project. */
  write(files, folder = this.project) {
    for (const [path, text] of Object.entries(files)) {
      Deno.mkdirSync(dirname(`${folder}/${path}`), { recursive: true });
      Deno.writeTextFileSync(`${folder}/${path}`, text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
    }
  }

  read(path) {
    return Deno.readTextFileSync(`${this.project}/${path}`);
  }

  /** Writes and commits files as the user, and returns the commit. */
  commit(files, message = "change", folder = this.project) {
    this.write(files, folder);
    this.git("-C", folder, "add", "--", ...Object.keys(files));
    this.git("-C", folder, "commit", "-q", "--allow-empty", "-m", message);
    return this.git("-C", folder, "rev-parse", "HEAD");
  }

  [Symbol.dispose]() {
    // A supervisor that is leaving takes a last look at the team, which would put files back during the removal.
    Deno.renameSync(this.root, `${this.root}-ended`);
    Deno.removeSync(`${this.root}-ended`, { recursive: true });
  }
}

/** Splits a command line at spaces, keeping quoted text whole. */
export function words(line) {
  if (Array.isArray(line)) return line;
  return [...line.matchAll(/"([^"]*)"|'([^']*)'|(\S+)/g)].map((match) => match[1] ?? match[2] ?? match[3]);
}

/** Waits until a condition gives a true value, and returns it. */
export async function eventually(condition, timeoutMs = 30_000) {
  for (const deadline = Date.now() + timeoutMs;; await new Promise((resolve) => setTimeout(resolve, 25))) {
    const value = await condition();
    if (value) return value;
    assert.ok(Date.now() < deadline, `timed out waiting for ${condition}`);
  }
}
