import { Refusal } from "../../engine/refusal.ts";
import type { Env } from "../../platform/host.ts";
import { shellCommand, spawnTree } from "../../platform/process.ts";
import { unlessAborted } from "../../platform/wait.ts";
import type { Device } from "./registry.ts";
import { DeviceShell } from "./shell.ts";
import { Ssh } from "./ssh.ts";

/** The account's own shell reads its profile, which is where a harness gets on PATH and finds its login. */
const LOGIN_SHELL = 'exec "$SHELL" -l -c "exec /bin/sh"';
const ENDS_IN_SHELL = /(^|[\s/])(a|ba|da|k)?sh( +(-l|--login))?$/;
/** All that a prefix inherits: `srun`, for one, hands its whole environment to the job. */
const FOR_PREFIX = new RegExp(
  "^(PATH|HOME|USER|LOGNAME|LANG|SSH_AUTH_SOCK|XDG_(CONFIG_HOME|RUNTIME_DIR)|KUBECONFIG|AWS_PROFILE|" +
    "DOCKER_(HOST|CONTEXT|CONFIG|CERT_PATH|TLS_VERIFY)|CONTAINER_HOST|SLURM_(CONF|JOB_ID))$",
);

/** A shell on a device. */
export interface Connection extends AsyncDisposable {
  device: Device;
  shell: DeviceShell;
  /** The device's `uname -s`. */
  system: string;
  home: string;
  /** Absent for a device behind a command prefix. */
  ssh?: Ssh;
}

function unreachable({ name, ssh }: Device, cause: string): Refusal {
  const hint = ssh ? `See that \`ssh ${ssh}\` logs in without asking anything.` : "Try its --exec command yourself.";
  return new Refusal("device-unreachable", `${name} is unreachable: ${cause || "it gave no shell"}`, hint);
}

function notPosix({ name }: Device): Refusal {
  const hint = "Use a Linux or macOS host, or an SSH server inside WSL.";
  return new Refusal("device-not-posix", `${name} runs Windows, and a device must be a POSIX host`, hint);
}

function startShell({ name, exec = "" }: Device, ssh: Ssh | undefined, env: Env): DeviceShell {
  if (ssh) return new DeviceShell(name, spawnTree(ssh.argv(LOGIN_SHELL), { cwd: "/", env }));
  const prefix = exec.trim();
  const inherited = Object.fromEntries(Object.entries(env).filter(([variable]) => FOR_PREFIX.test(variable)));
  const argv = shellCommand(ENDS_IN_SHELL.test(prefix) ? prefix : `${prefix} /bin/sh`);
  return new DeviceShell(name, spawnTree(argv, { cwd: "/", env: inherited }));
}

/** Opens a shell on a device. A scheduler may keep it waiting, so only the signal sets a limit. */
export async function connect(device: Device, env: Env, signal: AbortSignal): Promise<Connection> {
  const ssh = device.ssh === undefined ? undefined : await Ssh.to(device.ssh, env);
  const refused = ssh && await unlessAborted(ssh.connect(), signal);
  if (refused !== undefined || signal.aborted) throw unreachable(device, refused ?? "it did not answer in time");
  const shell = startShell(device, ssh, env);
  try {
    const described = await unlessAborted(shell.call(["tw_describe"]), signal);
    if (described === undefined) throw unreachable(device, `it did not answer in time. ${shell.remarks}`.trim());
    const [system, home] = described.split("\n");
    if (/^(MINGW|MSYS|CYGWIN|Windows)/.test(system)) throw notPosix(device);
    return { device, shell, system, home, ssh, [Symbol.asyncDispose]: () => shell.close() };
  } catch (error) {
    const gaveNoShell = shell.isLost;
    await shell.close();
    if (!gaveNoShell) throw error;
    throw await ssh?.isWindows() ? notPosix(device) : unreachable(device, shell.remarks);
  }
}

/** The paths of those of these programs that are on a device's PATH, by name. */
export async function findPrograms({ shell }: Connection, names: readonly string[]): Promise<Map<string, string>> {
  const paths = (await shell.call(["tw_find", ...names])).split("\n");
  return new Map(names.flatMap((name, index) => paths[index] ? [[name, paths[index]]] : []));
}

/** Refuses a device that lacks one of these programs. */
export async function requirePrograms(connection: Connection, names: readonly string[]): Promise<void> {
  const found = await findPrograms(connection, names);
  const missing = names.find((name) => !found.has(name));
  if (missing === undefined) return;
  const hint = `Install it there, or add its folder to PATH in ${connection.ssh ? "the login profile" : "the prefix"}.`;
  throw new Refusal("not-on-path", `\`${missing}\` is not on PATH on ${connection.device.name}`, hint);
}
