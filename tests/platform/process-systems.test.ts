/** The parts of process control that differ by system, checked on any system. */
import assert from "node:assert/strict";
import { executableCandidates, windowsCommandLine } from "../../lib/platform/executable.ts";
import { parseProcStat, parsePs, parseWindowsProcesses } from "../../lib/platform/process-table.ts";
import { taskkillArgs, treeMembers } from "../../lib/platform/process-tree.ts";
import { shellCommand, shellQuote } from "../../lib/platform/shell.ts";

const pids = (entries) => entries.map(({ pid }) => pid).sort((a, b) => a - b);

Deno.test("Linux: a program's name cannot shift the fields, and a zombie is not alive", () => {
  const stat = (state) => `42 (a) Z 9 (b) ${state} 7 40 40 0 -1 0 0 0 0 0 0 0 0 0 20 0 1 0 12345 0 0`;
  assert.deepEqual(parseProcStat(stat("S"), "boot"), { pid: 42, parent: 7, group: 40, started: "boot:12345" });
  assert.equal(parseProcStat(stat("Z"), "boot"), undefined);
  assert.equal(parseProcStat("", "boot"), undefined);
});

Deno.test("Linux: an id from an earlier boot matches nothing", () => {
  const table = [{ pid: 5, parent: 1, group: 5, started: "new:100", trees: () => "" }];
  assert.deepEqual(treeMembers(table, { pid: 5, started: "old:100" }), []);
});

Deno.test("macOS: a tree is its group, its marked processes and their children", () => {
  const table = parsePs([
    "  100     1   100 Ss   Tue Mar  3 09:00:00 2026 claude --print TEAMWORK_TREE=ours",
    "  101     1   100 S    Tue Mar  3 09:00:01 2026 sleep 9",
    "  102     1   102 Ss   Tue Mar  3 09:00:01 2026 server HOME=/Users/a b TEAMWORK_TREE=ours,inner TERM=xterm",
    "  103   102   103 Ss   Tue Mar  3 09:00:02 2026 worker",
    "  104   100   100 Z    Tue Mar  3 09:00:02 2026 <defunct>",
    "  105     1   105 Ss   Tue Mar  3 09:00:02 2026 claude --print TEAMWORK_TREE=theirs",
  ].join("\n"));
  assert.equal(table[0].started, `utc:${Date.UTC(2026, 2, 3, 9) / 1000}`);
  assert.deepEqual(pids(treeMembers(table, { pid: 100, started: table[0].started, tree: "ours" })), [
    100,
    101,
    102,
    103,
  ]);
});

Deno.test("Windows: orphans are found by their dead parent's pid, but not the children of its earlier holder", () => {
  const time = (n) => 134000000000000000n + BigInt(n);
  const table = parseWindowsProcesses(
    `20 10 ${time(6)}\r\n21 20 ${time(8)}\r\n22 10 ${time(4)}\r\n23 21 ${time(7)}\r\n`,
  );
  const root = { pid: 10, started: `utc:${time(5)}` };
  assert.deepEqual(pids(treeMembers(table, root, [], true)), [20, 21]);
  assert.deepEqual(treeMembers(table, root), []);
  assert.deepEqual(taskkillArgs([20, 21], true), ["/F", "/PID", "20", "/PID", "21"]);
  assert.deepEqual(taskkillArgs([20], false), ["/PID", "20"]);
});

Deno.test("programs are sought on PATH alone, with PATHEXT on Windows", () => {
  assert.deepEqual(executableCandidates("pi", { PATH: "/a::.:/b c" }, "darwin"), ["/a/pi", "/b c/pi"]);
  const env = { Path: 'C:\\a\\;.;"C:\\b c"', PATHEXT: ".EXE;.CMD" };
  assert.deepEqual(
    executableCandidates("pi", env, "windows"),
    ["C:\\a\\pi.exe", "C:\\a\\pi.cmd", "C:\\b c\\pi.exe", "C:\\b c\\pi.cmd"],
  );
  assert.deepEqual(executableCandidates("D:\\x\\pi.exe", env, "windows"), ["D:\\x\\pi.exe"]);
});

Deno.test("Windows: npm's shims are stepped over, and other batch files get quoted arguments", () => {
  const start = (shim, text = "a\nb") => windowsCommandLine(["C:\\npm\\pi.cmd", text], () => shim);
  assert.deepEqual(
    start('SET "_prog=%dp0%\\node.exe"\r\nSET "_prog=node"\r\n"%_prog%"  "%dp0%\\node_modules\\pi\\cli.js" %*\r\n'),
    { program: "node", args: ["C:/npm/node_modules/pi/cli.js", "a\nb"] },
  );
  assert.deepEqual(start('"%dp0%\\bin\\pi.exe"   %*'), { program: "C:/npm/bin/pi.exe", args: ["a\nb"] });
  assert.equal(start("@echo %1", "a & b").args.at(-1), '"C:\\npm\\pi.cmd "a & b""');
  assert.throws(() => start("@echo %1"), /line break/);
});

Deno.test("Windows: a command line reaches cmd.exe as typed", () => {
  const [, ...args] = shellCommand('echo "a b" && dir', "windows");
  assert.deepEqual(windowsCommandLine(["C:\\Windows\\System32\\cmd.exe", ...args], () => ""), {
    program: "cmd.exe",
    args: ["/d", "/s", "/c", '"echo "a b" && dir"'],
    windowsRawArguments: true,
  });
  const quoted = ["", 'a"b', "C:\\a b\\", "%PATH%"].map((word) => shellQuote(word, "windows"));
  assert.deepEqual(quoted, ['""', '"a""b"', '"C:\\a b\\\\"', '""^%"PATH"^%""']);
});
