import { RUNS } from "../../engine/run.ts";
import { TASKS } from "../../engine/task.ts";
import { untilAborted } from "../../platform/wait.ts";
import { verifyLedger } from "../../store/ledger-repair.ts";
import type { Team } from "../../store/team.ts";
import { supervise } from "../../supervisor/supervisor.ts";
import { stopReasons } from "../../workflow/stop.ts";
import { verify } from "../../workflow/verify.ts";
import { type Context, createContext, facesOf } from "../_core/command.ts";
import { paint } from "../_core/lines.ts";
import { announceDashboard } from "../_shared/browser.ts";
import { watching } from "../_shared/watching.ts";
import { stageDemo } from "./stage.ts";

/** How the demo ended. */
export interface DemoResult {
  ok: boolean;
  project: string;
  tasks: { ref: string; title: string; status: string; attempts: number; landed: string | null }[];
  runs: number;
  stop: boolean;
  reasons: string[];
  ledger: { ok: boolean; records: number };
  durationMs: number;
}

async function conclude(team: Team, started: number): Promise<DemoResult> {
  const reasons = (await stopReasons(team, { replay: true })).map(({ message }) => message);
  const { ok, records } = await verifyLedger(team);
  return team.read((state) => ({
    ok: ok && reasons.length === 0,
    project: team.project,
    tasks: state.list(TASKS).map(({ ref, title, status, attempts, mergeCommit }) => (
      { ref, title, status, attempts, landed: mergeCommit }
    )),
    runs: state.count(RUNS),
    stop: reasons.length === 0,
    reasons,
    ledger: { ok, records },
    durationMs: Math.round(performance.now() - started),
  }));
}

/** Runs the demo. With `ui`, the dashboard shows it and stays until Ctrl-C. */
export async function runDemo(context: Context, ui: boolean, paceMs: number): Promise<DemoResult> {
  const { io } = context;
  const started = performance.now();
  io.progress(
    paint("bold", "The agents in this demo are scripts, not models. The engine, git and the tests are real."),
  );
  const team = await stageDemo(context.host, paceMs);
  io.progress(`They build a calculator in ${team.project}`);
  const dashboard = ui ? await facesOf(context).web(createContext(team.host, {}, io), 0) : undefined;
  if (dashboard) announceDashboard(dashboard, context);
  io.progress("");
  const signal = io.interrupted();
  await watching(team, { ...io, live: undefined }, async () => {
    if ((await supervise(team, { signal })).allDone) await verify(team, team.identity());
  });
  const result = await conclude(team, started);
  if (dashboard && !signal.aborted) {
    io.progress(`${result.stop ? "STOP" : "CONTINUE"}. The dashboard stays until Ctrl-C.`);
    await untilAborted(signal);
  }
  await dashboard?.close();
  return result;
}
