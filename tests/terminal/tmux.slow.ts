import assert from "node:assert/strict";
import { writeLauncher } from "../../lib/platform/self.ts";
import { scriptedTeam, WRITE_OWN_FILE } from "../support/crew.ts";
import { eventually, Sandbox } from "../support/sandbox.ts";
import { findExecutable } from "../../lib/platform/executable.ts";

const program = (name) => findExecutable(name, Deno.env.toObject());

/** A shell in a real terminal of this size, on a tmux server of its own. */
function terminal(box, shell, [columns, rows] = [80, 30]) {
  writeLauncher(box.bin);
  const { NO_COLOR: _, ...env } = { ...box.env, LANG: "C.UTF-8", SHELL: "/bin/sh" };
  const tmux = (...args) => {
    const options = {
      args: ["-u", "-f", "/dev/null", "-S", `${box.root}/tmux`, ...args],
      env,
      clearEnv: true,
      cwd: box.project,
    };
    const { success, stdout, stderr } = new Deno.Command(program("tmux"), options).outputSync();
    assert.ok(success, new TextDecoder().decode(stderr));
    return new TextDecoder().decode(stdout);
  };
  tmux("new-session", "-d", "-x", String(columns), "-y", String(rows), shell);
  const screen = (...options) => tmux("capture-pane", "-p", "-S", "-", ...options);
  return {
    screen,
    keys: (...keys) => tmux("send-keys", ...keys),
    shows: (pattern) => eventually(() => pattern.test(screen()) && screen()).catch(() => assert.fail(screen())),
    [Symbol.dispose]: () => tmux("kill-server"),
  };
}

Deno.test("start --watch draws one view in place, in colour, and Ctrl-C ends it cleanly", async () => {
  using box = await scriptedTeam({
    work: `for step in 1 2 3; do echo "step $step of a long line ${"日本語".repeat(30)}"; sleep 0.3; done
      [ $TEAMWORK_TASK_KEY = b ] && sleep 300; ${WRITE_OWN_FILE}`,
  });
  await box.ok("task add developer 最初の仕事🚀 --key a");
  await box.ok("task add developer Second --key b --deps a");
  using term = terminal(box, "sh");
  term.keys("teamwork start --watch; echo exit=$?", "Enter");
  const screen = await term.shows(/1 of 2 tasks done[^]*working +work developer:T-0002.*step 3/);
  assert.equal(screen.match(/tasks done/g).length, 1, screen);
  assert.ok(term.screen("-e").includes("\x1b[36mworking"));
  term.keys("C-c");
  const after = await term.shows(/Stopped\.[^]*exit=1/);
  assert.equal(after.match(/tasks done/g).length, 1, after);
});

Deno.test("NO_COLOR is respected on a terminal, and the overview fits 80 by 24", async () => {
  using box = new Sandbox();
  using term = terminal(box, "sh");
  term.keys("NO_COLOR=1 teamwork", "Enter");
  assert.ok((await term.shows(/Every command takes/)).trim().split("\n").length <= 24);
  assert.ok(!term.screen("-e").includes("\x1b["));
});

const LOADING = {
  zsh: ["-f", "autoload -U compinit; compinit -u -D; source <(teamwork completions zsh)"],
  fish: ["--no-config", "teamwork completions fish | source"],
};

for (const [shell, [option, load]] of Object.entries(LOADING)) {
  Deno.test(`${shell} completes commands, options and choices`, async () => {
    using box = new Sandbox();
    using term = terminal(box, `${program(shell)} ${option}`, [160, 30]);
    term.keys(`${load}; echo loaded-$PWD`, "Enter");
    await term.shows(/loaded-\//);
    for (const [typed, shown] of [["teamwork ini", "init"], ["--ros", "--roster"], ["sta", "standard"]]) {
      term.keys("-l", "--", typed);
      term.keys("Tab");
      await term.shows(new RegExp(` ${shown}\\b`));
    }
  });
}
