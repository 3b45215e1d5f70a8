import { Refusal } from "../../engine/refusal.ts";
import type { Env } from "../../platform/host.ts";
import { withLock } from "../../platform/lock.ts";
import { TREE_VARIABLE } from "../../platform/process-table.ts";
import { findExecutable, runProcess, type RunResult } from "../../platform/process.ts";
import { sha256 } from "../../platform/sha256.ts";
import { stateFolder } from "../../platform/user-folders.ts";

/** What `ssh` exits with for a failure of its own. */
const SSH_FAILED = 255;
/** Nobody is there to answer a prompt, and a host's settings for interactive use would get in the way. */
const UNATTENDED = ["BatchMode=yes", "RequestTTY=no", "RemoteCommand=none", "ClearAllForwardings=yes"];

const asOptions = (settings: readonly string[]): string[] => settings.flatMap((setting) => ["-o", setting]);

/** The one OpenSSH connection to a host, which every run there shares. It closes by itself when idle. */
export class Ssh {
  private constructor(
    private readonly destination: string,
    private readonly env: Env,
    private readonly options: readonly string[],
    /** As `ssh -S` reads it. */
    private readonly controlPath: string,
  ) {}

  /** Reads the user's configuration for a host, and fills in only what that leaves unset. Connects to nothing. */
  static async to(destination: string, env: Env): Promise<Ssh> {
    if (!findExecutable("ssh", env)) throw new Refusal("no-ssh", "ssh is not on PATH", "Install the OpenSSH client.");
    const { code, stdout, stderr } = await runProcess(["ssh", "-G", "--", destination], { cwd: "/", env });
    if (code !== 0) throw new Refusal("bad-ssh-config", stderr.trim(), "Correct your SSH configuration.");
    const theirs = (name: string): string | undefined =>
      new RegExp(`^${name} (?!(?:none|no|0)$)(.+)$`, "im").exec(stdout)?.[1];
    const folder = `${stateFolder(env)}/ssh`;
    Deno.mkdirSync(folder, { recursive: true, mode: 0o700 });
    // A socket's path may have only about 100 bytes.
    const path = theirs("ControlPath") ?? `${folder}/${(await sha256(destination + stdout)).slice(0, 12)}`;
    const unset = Object.entries({ ControlPersist: 30, ServerAliveInterval: 15, ConnectTimeout: 20 })
      .filter(([name]) => !theirs(name)).map(([name, value]) => `${name}=${value}`);
    return new Ssh(destination, env, asOptions([...UNATTENDED, ...unset]), path.replaceAll("%", "%%"));
  }

  /** Connects, unless that has been done. Returns OpenSSH's own words if it cannot. */
  async connect(): Promise<string | undefined> {
    const lock = `${stateFolder(this.env)}/ssh/${(await sha256(this.destination)).slice(0, 12)}.lock`;
    const { code, stderr } = await withLock(lock, () => this.#run(this.argv("exit 0", "auto")), Infinity);
    return code === SSH_FAILED ? stderr.trim() : undefined;
  }

  /** The command line that runs a command of the account's own shell over the connection. */
  argv(command: string, master: "auto" | "no" = "no"): string[] {
    const shared = ["-S", this.controlPath, "-o", `ControlMaster=${master}`];
    return ["ssh", ...this.options, ...shared, "--", this.destination, command];
  }

  /** Whether the host runs Windows, whose error messages differ with its language. */
  async isWindows(): Promise<boolean> {
    return (await this.#run(this.argv("cmd /c ver"))).stdout.includes("Windows");
  }

  /** Starts or ends the forwarding of a socket on the host to a local one. Says whether the host agreed. */
  async forward(action: "forward" | "cancel", remote: string, local: string): Promise<boolean> {
    // With the user's configuration, their own forwardings would be started or ended too.
    const request = ["-F", "none", "-S", this.controlPath, "-O", action, "-R", `${remote}:${local}`];
    return (await this.#run(["ssh", ...request, "--", this.destination])).code === 0;
  }

  #run(argv: readonly string[]): Promise<RunResult> {
    // Other teams share the connection, so it must not be ended with the process tree that happened to open it.
    const { [TREE_VARIABLE]: _, ...env } = this.env;
    return runProcess(argv, { cwd: "/", env, detached: true });
  }
}
