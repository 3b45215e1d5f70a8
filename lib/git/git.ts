import { Refusal } from "../engine/refusal.ts";
import { findExecutable } from "../platform/executable.ts";
import type { Env } from "../platform/host.ts";
import { type ProcessTree, runProcess, spawnTree } from "../platform/process.ts";

// A hook or alias that runs us exports these, and they would point every call at its repository.
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE)$/;

export interface GitOptions {
  stdin?: string;
  /** Variables on top of the usual environment. */
  env?: Env;
  /** Runs it without a terminal: no passphrase prompt can hang it, and Ctrl-C cannot stop it halfway. */
  detached?: boolean;
}

export interface GitResult {
  code: number;
  stdout: string;
  stderr: string;
}

/** The path of git, or a refusal. */
export function requireGit(env: Env): string {
  const program = findExecutable("git", env);
  if (program) return program;
  throw new Refusal("no-git", "git is not on PATH", "Install git 2.38 or later.");
}

/** Runs git in one folder. Needs permission to run it. */
export class Git {
  constructor(readonly cwd: string, readonly env: Env) {}

  /** The same git in another folder. */
  at(cwd: string): Git {
    return new Git(cwd, this.env);
  }

  /** Runs git, whatever its exit code. */
  async attempt(args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
    const { stdin, detached } = options;
    return await runProcess(this.#argv(args), { cwd: this.cwd, env: this.#environment(options), stdin, detached });
  }

  /** Starts git, for output too large to hold. */
  spawn(args: readonly string[]): ProcessTree {
    return spawnTree(this.#argv(args), { cwd: this.cwd, env: this.#environment({}) });
  }

  /** Runs git and returns its output less the last line break. A failure is a refusal with git's own words. */
  async run(args: readonly string[], options: GitOptions = {}): Promise<string> {
    const { code, stdout, stderr } = await this.attempt(args, options);
    if (code === 0) return stdout.replace(/\n$/, "");
    const message = `git ${args.find((word) => /^[a-z-]+$/.test(word) && word[0] !== "-")} failed: ${
      (stderr || stdout).trim()
    }`;
    throw new Refusal("git-failed", message, `Fix that in ${this.cwd}, then try again.`);
  }

  /** The output of a question, or `undefined` where git answers no. */
  async ask(args: readonly string[]): Promise<string | undefined> {
    const { code, stdout } = await this.attempt(args);
    return code === 0 ? stdout.replace(/\n$/, "") : undefined;
  }

  /** The paths that a command given `-z` lists. */
  async paths(args: readonly string[]): Promise<string[]> {
    return (await this.run(args)).split("\0").filter(Boolean);
  }

  #argv(args: readonly string[]): string[] {
    return [requireGit(this.env), ...args];
  }

  #environment({ env, detached }: GitOptions): Env {
    // GnuPG prompts on the terminal that GPG_TTY names, even from a process that has none.
    const inherited = Object.entries(this.env)
      .filter(([name]) => !REPOSITORY_VARIABLES.test(name) && !(detached && name === "GPG_TTY"));
    return { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: "0", ...env };
  }
}
