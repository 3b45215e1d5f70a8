/** Real users and real `sshd` hosts. They exist only inside the namespaces that run.ts makes. */
import assert from "node:assert/strict";
import { dirname } from "pathe";
import { quoted } from "../../lib/harness/devices/shell.ts";
import { findExecutable, runProcess, spawnDetached } from "../../lib/platform/process.ts";
import { eventually } from "../support/sandbox.ts";

/** A folder in memory that every user can reach. */
export const FLEET = "/run/fleet";
export const SYSTEM_ENV = { PATH: "/usr/sbin:/usr/bin:/sbin:/bin" };
const TOOLS = "sh bash env git cat ls mkdir rm mv cp touch sleep grep sed awk cut tr uname setsid head tail wc id";

/** Runs a shell script as root, and returns its output. */
export async function sh(script) {
  const { code, stdout, stderr } = await runProcess(["sh", "-ec", script], { cwd: "/", env: SYSTEM_ENV });
  assert.equal(code, 0, `${script}\n${stdout}${stderr}`);
  return stdout.trim();
}

export function write(path, text, mode = 0o644) {
  Deno.mkdirSync(dirname(path), { recursive: true });
  Deno.writeTextFileSync(path, text, { mode });
}

assert.equal(Deno.ppid, 1, "This mounts over /etc/passwd, so start it only through tests/devices/run.ts.");
await sh(`mount -t tmpfs -o mode=755 fleet /run
  mkdir /run/sshd ${FLEET}; cd ${FLEET}
  grep -E '^(root|sshd|nobody):' /etc/passwd > passwd
  cp /etc/group group
  echo '127.0.0.1 localhost fleet' > hosts
  : > profile
  for file in passwd group hosts profile; do mount --bind $file /etc/$file; done
  hostname fleet
  ip link set lo up
  ssh-keygen -q -t ed25519 -N '' -f key`);

let count = 0;

/** Adds a user whose PATH has only the standard tools and `programs`, and only through the login profile. */
function addUser(user, home, programs, env) {
  const id = 20_000 + count;
  Deno.writeTextFileSync("/etc/passwd", `${user}:*:${id}:${id}::${home}:/bin/bash\n`, { append: true });
  Deno.mkdirSync(`${home}/bin`, { recursive: true });
  const tools = TOOLS.split(" ").map((name) => [name, findExecutable(name, SYSTEM_ENV)]);
  for (const [name, path] of [...tools, ...Object.entries(programs)]) Deno.symlinkSync(path, `${home}/bin/${name}`);
  const variables = Object.entries({ ...env, PATH: `${home}/bin` }).map(([name, value]) => `${name}=${value}`);
  write(`${home}/.profile`, `echo Welcome to this host\nexport ${quoted(...variables)}\n`);
  return sh(`chown -Rh ${id}:${id} ${quoted(home)}`);
}

/**
 * Starts an `sshd` with one user, and makes it known to the sandbox's `ssh` as `name`. It has a network namespace of
 * its own, unless it must reach a model `onLoopback`.
 */
export async function startHost(
  box,
  name,
  { user = `${name}-user`, home = `${FLEET}/${user}`, programs = {}, env = {}, sshd = "", onLoopback = false } = {},
) {
  const number = ++count;
  const folder = `${FLEET}/sshd-${name}`;
  const [address, port] = [onLoopback ? "127.0.0.1" : `10.77.${number}.2`, 2200 + number];
  await addUser(user, home, programs, env);
  write(
    `${folder}/config`,
    `${sshd}\nListenAddress ${address}:${port}\nHostKey ${folder}/key\nPidFile none\nAllowUsers ${user}
AuthorizedKeysFile ${FLEET}/key.pub\nAuthenticationMethods publickey\n`,
  );
  await sh(`ssh-keygen -q -t ed25519 -N '' -f ${folder}/key`);
  if (!onLoopback) {
    await sh(`ip netns add ${name}
      ip link add name link${number} type veth peer name eth0 netns ${name}
      ip address add 10.77.${number}.1/24 dev link${number}; ip link set link${number} up
      ip -n ${name} address add ${address}/24 dev eth0; ip -n ${name} link set eth0 up`);
  }
  const enter = onLoopback ? [] : ["nsenter", `--net=/run/netns/${name}`];
  const log = `${folder}/log`;
  write(log, "");
  spawnDetached([...enter, "/usr/sbin/sshd", "-D", "-f", `${folder}/config`, "-E", log], { cwd: "/", env: SYSTEM_ENV });
  await eventually(() => Deno.readTextFileSync(log).includes("Server listening"));

  // OpenSSH finds its configuration through the account, not $HOME.
  const config = `${box.root}/ssh-config`;
  write(`${box.bin}/ssh`, `#!/bin/sh\nexec /usr/bin/ssh -F ${config} "$@"\n`, 0o755);
  write(`${folder}/known`, `[${address}]:${port} ${Deno.readTextFileSync(`${folder}/key.pub`)}`);
  const settings = `Host ${name}\nHostName ${address}\nPort ${port}\nUser ${user}\nIdentityFile ${FLEET}/key
IdentitiesOnly yes\nIdentityAgent none\nUserKnownHostsFile ${folder}/known\nGlobalKnownHostsFile none
ServerAliveInterval 1\nConnectTimeout 3\n`;
  Deno.writeTextFileSync(config, settings, { append: true });
  return {
    home,
    user,
    knownHosts: `${folder}/known`,
    logins: () => Deno.readTextFileSync(log).match(/Accepted publickey/g)?.length ?? 0,
    /** The user's command lines, less sshd's own. */
    processes: async () =>
      (await sh(`ps -u ${user} -o args= || true`)).split("\n").filter((line) => line && !/^sshd/.test(line)),
    /** Drops every packet to the host. Neither end is told. */
    cut: () => sh(`ip -n ${name} link set eth0 down`),
    mend: () => sh(`ip -n ${name} link set eth0 up; ip neighbour flush dev link${number}`),
  };
}
