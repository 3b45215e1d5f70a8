import { messageOf } from "../../engine/refusal.ts";
import { entryNames } from "../../platform/file-tree.ts";
import { exists, replaceFile } from "../../platform/files.ts";
import type { Host } from "../../platform/host.ts";
import { sleep } from "../../platform/wait.ts";
import { DRAFTS } from "./program.ts";

/** What one of the demo's own processes prints, and whether it went well. */
export interface Played {
  ok: boolean;
  lines: string[];
}

function load(host: Host, path: string): Promise<Record<string, (input: unknown) => unknown>> {
  const url = new URL("file:///");
  url.pathname = `${host.cwd}/${path}`.replaceAll("%", "%25");
  return import(url.href);
}

/** Runs every test file of the folder. It lives here so that the demo needs no runtime but this program. */
export async function playTests(host: Host): Promise<Played> {
  const lines = await Promise.all(
    entryNames(`${host.cwd}/test`).map((name) =>
      load(host, `test/${name}`).then(() => `ok ${name}`, (e) => `FAILED ${name}: ${messageOf(e)}`)
    ),
  );
  return { ok: lines.every((line) => line.startsWith("ok")), lines };
}

function write(host: Host, key: string): string[] {
  const isRework = Object.keys(DRAFTS[key][0]).every((path) => exists(`${host.cwd}/${path}`));
  for (const [path, text] of Object.entries(DRAFTS[key].at(isRework ? -1 : 0)!)) {
    replaceFile(`${host.cwd}/${path}`, text);
  }
  return [isRework ? "Fixed what was reported." : "Done, and all tests pass."];
}

async function review(host: Host, key: string): Promise<string[]> {
  try {
    const quotient = key === "evaluate" && (await load(host, "src/evaluate.js")).evaluate(["/", 1, 0]);
    if (quotient) return [`1 / 0 gives ${quotient}; it must be an error.`, "VERDICT: fail"];
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  return ["It does what the task asks.", "VERDICT: pass"];
}

/** Plays an author or a reviewer, taking `paceMs` over it so that a person can follow. */
export async function playAgent(host: Host, paceMs: number): Promise<Played> {
  const key = host.env.TEAMWORK_TASK_KEY;
  await sleep(paceMs);
  if (!Object.hasOwn(DRAFTS, key)) return { ok: true, lines: ["I am a script, and know only the demo's six tasks."] };
  return { ok: true, lines: host.env.TEAMWORK_JOB === "review" ? await review(host, key) : write(host, key) };
}
