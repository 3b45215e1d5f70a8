/** The variable that names every tree a process belongs to. Children inherit it even after `setsid`. */
export const TREE_VARIABLE = "TEAMWORK_TREE";

/** One live process. Zombies are never listed. */
export interface ProcessEntry {
  pid: number;
  parent: number;
  /** The process group, or 0 where the system has none. */
  group: number;
  /** `EPOCH:COUNT`. Counts within one epoch (on Linux, one boot) grow with time. */
  started: string;
  /** The value of {@link TREE_VARIABLE}, read on demand because it is the costly part. */
  trees(): string;
}

/** Whether a process began no earlier than another one. */
export function startedSince(started: string, since: string): boolean {
  const [epoch, count] = started.split(":");
  const [sinceEpoch, sinceCount] = since.split(":");
  return epoch === sinceEpoch && BigInt(count) >= BigInt(sinceCount);
}

/** Reads a line of Linux's `/proc/PID/stat`. */
export function parseProcStat(text: string, bootId: string): Omit<ProcessEntry, "trees"> | undefined {
  // The program's name comes second, in brackets, and may itself hold spaces and brackets.
  const fields = text.slice(text.lastIndexOf(")") + 2).split(" ");
  if (fields.length < 20 || fields[0] === "Z" || fields[0] === "X") return undefined;
  return { pid: parseInt(text), parent: +fields[1], group: +fields[2], started: `${bootId}:${fields[19]}` };
}

/** Reads the output of macOS's `ps -E -o pid=,ppid=,pgid=,state=,lstart=,command=`, run in UTC. */
export function parsePs(text: string): ProcessEntry[] {
  return text.split("\n").flatMap((line) => {
    const match = /^\s*(\d+)\s+(\d+)\s+(\d+)\s+(\S+)\s+\w{3} (\w{3} +\d+ [\d:]{8} \d{4})(.*)$/.exec(line);
    if (!match || match[4].startsWith("Z")) return [];
    return [{
      pid: +match[1],
      parent: +match[2],
      group: +match[3],
      started: `utc:${Date.parse(`${match[5]} UTC`) / 1000}`,
      trees: () => treesIn(match[6].split(" ")),
    }];
  });
}

/** Reads lines of `PID PARENT FILETIME`, as our PowerShell query prints them on Windows. */
export function parseWindowsProcesses(text: string): ProcessEntry[] {
  return [...text.matchAll(/^(\d+) (\d+) (\d+)\r?$/gm)].map(([, pid, parent, time]) => (
    { pid: +pid, parent: +parent, group: 0, started: `utc:${time}`, trees: () => "" }
  ));
}

function treesIn(variables: string[]): string {
  return variables.findLast((entry) => entry.startsWith(`${TREE_VARIABLE}=`))?.slice(TREE_VARIABLE.length + 1) ?? "";
}

function readProc(path: string): string {
  try {
    return Deno.readTextFileSync(`/proc/${path}`);
  } catch (error) {
    // Lacking Deno's permission must not pass for "nothing is running".
    if (error instanceof Deno.errors.NotCapable) throw error;
    return ""; // The process has just ended, or is another user's.
  }
}

let bootId: string | undefined;
/** The marks of the processes in the last table. One that is in a tree stays in it, so they are read once. */
let knownTrees = new Map<string, string>();

function linuxProcesses(only?: number): ProcessEntry[] {
  bootId ??= readProc("sys/kernel/random/boot_id").slice(0, 8);
  const pids = only ? [only] : [...Deno.readDirSync("/proc")].map(({ name }) => +name).filter((pid) => pid > 0);
  const earlier = knownTrees;
  const known = only ? earlier : knownTrees = new Map();
  return pids.flatMap((pid) => {
    const entry = parseProcStat(readProc(`${pid}/stat`), bootId!);
    if (!entry) return [];
    const key = `${pid} ${entry.started}`;
    let trees = earlier.get(key);
    if (trees) known.set(key, trees);
    const readTrees = (): string => {
      trees ??= treesIn(readProc(`${pid}/environ`).split("\0"));
      if (trees) known.set(key, trees);
      return trees;
    };
    return [{ ...entry, trees: readTrees }];
  });
}

function outputOf(program: string, args: string[], env?: Record<string, string>): string {
  return new TextDecoder().decode(new Deno.Command(program, { args, env, stderr: "null" }).outputSync().stdout);
}

/** Lists every live process, or only the one with the given pid. On Linux, Deno needs `--allow-all` for this. */
export function listProcesses(only?: number): ProcessEntry[] {
  if (Deno.build.os === "linux") return linuxProcesses(only);
  if (Deno.build.os === "windows") {
    const query = `Get-CimInstance Win32_Process ${only ? `-Filter 'ProcessId=${only}'` : ""} | ` +
      "Where-Object CreationDate | " +
      "ForEach-Object { '{0} {1} {2}' -f $_.ProcessId, $_.ParentProcessId, $_.CreationDate.ToFileTimeUtc() }";
    return parseWindowsProcesses(outputOf("powershell.exe", ["-NoProfile", "-NonInteractive", "-Command", query]));
  }
  const selection = only ? ["-p", String(only)] : ["-axEww"];
  const columns = "pid=,ppid=,pgid=,state=,lstart=,command=";
  return parsePs(outputOf("/bin/ps", [...selection, "-o", columns], { LC_ALL: "C", TZ: "UTC" }));
}
