import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
export const ms = (value) => `${value < 10 ? value.toFixed(1) : Math.round(value)} ms`;
export const seconds = (value) => `${(value / 1000).toFixed(1)} s`;
export const count = (value) => value.toLocaleString("en");

export function command(box, [program, ...args], options = {}) {
  return new Deno.Command(program, {
    args,
    cwd: box.project,
    env: box.env,
    clearEnv: true,
    stdout: "null",
    ...options,
  });
}

/** The wall time of one process, which must exit with one of `codes`. */
export function time(box, argv, codes = [0], options = {}) {
  const started = performance.now();
  const { code, stderr } = command(box, argv, options).outputSync();
  const elapsed = performance.now() - started;
  assert.ok(codes.includes(code), `${argv.slice(-6).join(" ")} exited ${code}: ${new TextDecoder().decode(stderr)}`);
  return elapsed;
}

/** Runs the measures in turn, so that a drifting machine slows all alike, and gives each one's median. */
export function interleaved(measures, rounds = 21) {
  const samples = Object.fromEntries(Object.keys(measures).map((name) => [name, []]));
  for (let round = 0; round < rounds + 2; round++) {
    for (const [name, measure] of Object.entries(measures)) samples[name].push(measure(round));
  }
  return Object.fromEntries(Object.entries(samples).map(([name, times]) => [name, median(times.slice(2))]));
}

/** The time of an empty script under the same options. */
export function emptyScript(box, teamwork) {
  box.write({ "empty.js": "" }, box.root);
  return () => time(box, [...teamwork.slice(0, -1), `${box.root}/empty.js`]);
}

/** The wall time and peak resident memory of one of our processes. Linux only. */
export function timeAndMemory(box, teamwork, args, codes) {
  const report = `Deno.writeTextFileSync(${
    JSON.stringify(`${box.root}/peak`)
  }, Deno.readTextFileSync("/proc/self/status"))`;
  box.write({ "peak.js": `addEventListener("unload", () => ${report});` }, box.root);
  const elapsed = time(box, [...teamwork.toSpliced(2, 0, `--preload=${box.root}/peak.js`), ...args], codes);
  return { elapsed, megabytes: Math.round(/VmHWM:\s*(\d+)/.exec(Deno.readTextFileSync(`${box.root}/peak`))[1] / 1024) };
}

const WORDS = "parse cache login export retry index schema render upload search token queue".split(" ");
export const sentence = (n) =>
  [1, 7, 31, 97].map((step) => WORDS[Math.floor(n / step + step) % WORDS.length]).join(" ") + ` ${n}`;

/** A plan in which every third task depends on the one before. */
export function planOf(tasks) {
  return JSON.stringify({
    tasks: Array.from({ length: tasks }, (_, n) => ({
      key: `k${n}`,
      role: "developer",
      title: sentence(n),
      body: `Details of ${sentence(n + 1)}.`,
      after: n % 3 === 2 ? [`k${n - 1}`] : [],
    })),
  });
}

/** A team in a repository, with so many tasks. */
export async function teamOf(tasks) {
  const box = Sandbox.repository();
  await box.ok("init --no-docs");
  await box.ok("plan apply -", { stdin: planOf(tasks) });
  return box;
}
