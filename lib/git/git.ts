import { Refusal } from "../engine/refusal.ts";
import { findExecutable } from "../platform/executable.ts";
import type { Env } from "../platform/host.ts";
import { runProcess } from "../platform/process.ts";

// A hook or alias that runs us exports these, and they would point every call at its repository.
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX|NAMESPACE)$/;

export interface GitOptions {
  stdin?: string;
  /** Variables on top of the usual environment. */
  env?: Env;
}

export interface GitResult {
  code: number;
  stdout: string;
  stderr: string;
}

/** Runs git in one folder. Needs permission to run it. */
export class Git {
  constructor(readonly cwd: string, readonly env: Env) {}

  /** Runs git, whatever its exit code. */
  async attempt(args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
    const program = findExecutable("git", this.env);
    if (!program) throw new Refusal("no-git", "git is not on PATH", "Install git 2.38 or later.");
    const inherited = Object.entries(this.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
    const env = { ...Object.fromEntries(inherited), GIT_TERMINAL_PROMPT: "0", ...options.env };
    return await runProcess([program, ...args], { cwd: this.cwd, env, stdin: options.stdin });
  }

  /** Runs git and returns its output less the last line break. A failure is a refusal with git's own words. */
  async run(args: readonly string[], options: GitOptions = {}): Promise<string> {
    const { code, stdout, stderr } = await this.attempt(args, options);
    if (code === 0) return stdout.replace(/\n$/, "");
    const message = `git ${args[0]} failed: ${(stderr || stdout).trim()}`;
    throw new Refusal("git-failed", message, `Fix that in ${this.cwd}, then try again.`);
  }

  /** The output of a question, or `undefined` where git answers no. */
  async ask(args: readonly string[]): Promise<string | undefined> {
    const { code, stdout } = await this.attempt(args);
    return code === 0 ? stdout.replace(/\n$/, "") : undefined;
  }
}
