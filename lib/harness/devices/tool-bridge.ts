import { removeTree } from "../../platform/file-tree.ts";
import { type ProcessTree, type SpawnOptions, spawnTree } from "../../platform/process.ts";
import type { Launch } from "../driver.ts";
import { type Connection, findPrograms } from "./connection.ts";

type Server = NonNullable<Launch["mcp"]>;

/**
 * A shell cannot open a socket. Most harnesses run on Node, and most systems with git have Perl. Each program takes
 * the socket and the file with the token, sends the token, and then copies both ways.
 */
const CLIENTS: Readonly<Record<string, string>> = {
  perl: `use IO::Socket::UNIX;
my $socket = IO::Socket::UNIX->new(Peer => $ARGV[0]) or die "$ARGV[0]: $!\\n";
open my $token, "<", $ARGV[1] or die "$ARGV[1]: $!\\n";
sub copy { my ($from, $to) = @_; while (sysread $from, my $bytes, 65536) { print $to $bytes } }
$| = 1;
copy($token, $socket);
if (fork) { copy($socket, STDOUT) } else { copy(STDIN, $socket); shutdown $socket, 1 }
`,
  node: `const socket = require("net").connect(process.argv[2]).on("close", () => process.exit());
socket.write(require("fs").readFileSync(process.argv[3]));
process.stdin.pipe(socket).pipe(process.stdout);
`,
};

/** The socket on a device through which a run reaches its tools. A home folder's path could be too long for one. */
export function socketOf(mark: string): string {
  return `/tmp/teamwork-${mark}.sock`;
}

async function sendsToken(client: Deno.Conn, token: string): Promise<boolean> {
  const given = new Uint8Array(token.length);
  for (let length = 0; length < given.length;) {
    const count = await client.read(given.subarray(length));
    if (count === null) return false;
    length += count;
  }
  return new TextDecoder().decode(given) === token;
}

/** Gives each client of a local socket that opens with the token an MCP server of its own, until it is disposed of. */
function serve(path: string, token: string, server: Server, { cwd, env }: SpawnOptions): AsyncDisposable {
  const listener = Deno.listen({ transport: "unix", path });
  const clients = new Map<Deno.Conn, ProcessTree | undefined>();
  const dismiss = async (client: Deno.Conn): Promise<void> => {
    const tree = clients.get(client);
    if (clients.delete(client)) client[Symbol.dispose]();
    await tree?.stop();
  };
  const attend = async (client: Deno.Conn): Promise<void> => {
    clients.set(client, undefined);
    if (!await sendsToken(client, token) || !clients.has(client)) return;
    const tree = spawnTree([server.command, ...server.args], { cwd, env: { ...env, ...server.env } });
    clients.set(client, tree);
    await Promise.race([
      client.readable.pipeTo(tree.stdin),
      tree.stdout.pipeTo(client.writable, { preventClose: true }),
      tree.stderr.pipeTo(new WritableStream()),
    ]);
  };
  const accepting = (async () => {
    for await (const client of listener) attend(client).catch(() => {}).finally(() => dismiss(client));
  })().catch(() => {});
  return {
    async [Symbol.asyncDispose](): Promise<void> {
      listener.close();
      await accepting;
      await Promise.all([...clients.keys()].map(dismiss));
    },
  };
}

/** Whether a run on this device would reach its tools. The host's sshd may forbid forwarding. */
export async function canBridgeTools(connection: Connection): Promise<boolean> {
  const { ssh, shell } = connection;
  if (!ssh || (await findPrograms(connection, Object.keys(CLIENTS))).size === 0) return false;
  const socket = socketOf(crypto.randomUUID());
  const isForwarded = await ssh.forward("forward", socket, "/dev/null");
  if (isForwarded) await ssh.forward("cancel", socket, "/dev/null");
  await shell.call(["rm", "-f", socket]);
  return isForwarded;
}

/** A run's way to its tools. */
export interface ToolBridge extends AsyncDisposable {
  /** The server for the harness on the device to start. Absent where there can be none. */
  server?: Server;
}

/** Forwards a socket on a device to a run's MCP server here, behind a token that ends with the run. */
export async function bridgeTools(
  connection: Connection,
  server: Server | undefined,
  local: SpawnOptions,
  { mark, place }: { mark: string; place(name: string, text: string): Promise<string> },
): Promise<ToolBridge> {
  const { ssh } = connection;
  const [client] = ssh && server ? await findPrograms(connection, Object.keys(CLIENTS)) : [];
  if (!ssh || !server || !client) return { [Symbol.asyncDispose]: () => Promise.resolve() };
  const [language, command] = client;
  const token = `${crypto.randomUUID()}\n`;
  // Node needs the ending to read it as CommonJS whatever the home folder's package.json says.
  const args = [await place("tools.cjs", CLIENTS[language]), socketOf(mark), await place("token", token)];
  const folder = Deno.makeTempDirSync({ prefix: "teamwork-" });
  const path = `${folder}/tools`;
  const service = serve(path, token, server, local);
  const isForwarded = await ssh.forward("forward", socketOf(mark), path);
  return {
    server: isForwarded ? { name: server.name, command, args, env: {} } : undefined,
    async [Symbol.asyncDispose](): Promise<void> {
      await service[Symbol.asyncDispose]();
      if (isForwarded) await ssh.forward("cancel", socketOf(mark), path);
      removeTree(folder);
    },
  };
}
