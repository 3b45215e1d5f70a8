import { SYSTEM } from "../../engine/actor.ts";
import { slug } from "../../engine/names.ts";
import { messageOf, Refusal } from "../../engine/refusal.ts";
import { RUNS } from "../../engine/run.ts";
import { gitAt } from "../../git/configured.ts";
import type { Git } from "../../git/git.ts";
import type { Connection } from "../../harness/devices/connection.ts";
import { deviceFolder } from "../../harness/devices/registry.ts";
import { socketOf } from "../../harness/devices/tool-bridge.ts";
import { exists } from "../../platform/files.ts";
import type { Env, Host } from "../../platform/host.ts";
import { withLock } from "../../platform/lock.ts";
import { Team } from "../../store/team.ts";
import { applyEdits } from "./checkout-state.ts";
import { isAbandoned, isSuperseded, type Loan, loansTo, removeLoan, sentRef } from "./loans.ts";

/** Work that came back from a device and was kept aside. */
export interface Rescue {
  run: string;
  /** The git folder that has the ref. */
  repository: string;
  ref: string;
  reason: string;
}

/** The folder on a device for a run's own files. */
export function runFolder({ home }: Connection, mark: string): string {
  return `${home}/.agents/runs/${mark}`;
}

/** Runs `action` while nobody else here changes a device's repositories or takes back its abandoned loans. */
export function withDevice<T>(env: Env, device: string, action: () => Promise<T>): Promise<T> {
  return withLock(`${deviceFolder(env, device)}/lock`, action, Infinity);
}

/** Fetches what a run left in its folder as one commit, unless the folder is gone or has never been its own. */
async function fetchEdits({ shell }: Connection, git: Git, { folder, mark, sent }: Loan): Promise<string | undefined> {
  const commit = (await shell.call(["tw_snapshot", folder, mark, sent])).trim();
  if (!/^[\da-f]+$/.test(commit)) return undefined;
  const unpacker = git.spawn(["unpack-objects", "-q"]);
  const writer = unpacker.stdin.getWriter();
  const errors = new Response(unpacker.stderr).text();
  unpacker.stdout.cancel();
  await shell.call(["tw_pack", folder, commit, sent], { output: (bytes) => writer.write(bytes).catch(() => {}) })
    .finally(() => writer.close().catch(() => {}));
  if (!(await unpacker.status).success) {
    throw new Refusal("git-failed", `git unpack-objects failed: ${await errors}`, `Fix that in ${git.cwd}.`);
  }
  return commit;
}

async function keepAside(team: Team, git: Git, loan: Loan, commit: string, reason: string): Promise<Rescue> {
  const { run, device, objects, mark } = loan;
  const ref = `refs/teamwork/rescue/${slug(`${run} ${device}`)}-${mark.slice(0, 8)}`;
  await git.run(["update-ref", ref, commit]);
  if (exists(team.paths.ledger)) {
    await team.write(SYSTEM, (draft) => {
      const detail = `what ${run} left on ${device} is kept in ${ref}: ${reason}`;
      draft.record({ action: "device.rescue", target: draft.get(RUNS, run)?.task ?? run, detail, rev: commit });
    });
  }
  return { run, repository: objects, ref, reason };
}

/**
 * Ends a loan: ends what is left of its run's processes, and brings its edits into the local checkout. Those that are
 * `late`, or that clash with local ones, go to a rescue ref instead. It is safe to repeat after a lost connection.
 */
export async function takeBack(
  connection: Connection,
  team: Team,
  loan: Loan,
  late: boolean,
): Promise<Rescue | "gone" | undefined> {
  const { shell } = connection;
  const { mark, folder, checkout, sent } = loan;
  const { env } = team.host;
  const git = gitAt(loan.objects, env);
  await shell.call(["tw_end", mark]);
  const commit = loan.keepsEdits ? await fetchEdits(connection, git, loan) : undefined;
  let rescue: Rescue | undefined;
  if (commit && await git.ask(["diff-tree", "--quiet", sent, commit]) === undefined) {
    const obstacle = late ? "it came too late" : await applyEdits(gitAt(checkout, env), sent, commit, loan.isTasks)
      .then(() => "", (error) => `it does not fit ${checkout}: ${messageOf(error)}`);
    if (obstacle) rescue = await keepAside(team, git, loan, commit, obstacle);
  }
  removeLoan(env, loan);
  await git.run(["update-ref", "-d", sentRef(mark)]);
  // The work is safe by now. What this leaves on a device that is lost, the folder's next run clears away.
  await shell.call(["tw_release", folder, mark, runFolder(connection, mark), socketOf(mark)]).catch(() => {});
  return loan.keepsEdits && !commit ? "gone" : rescue;
}

/**
 * Takes back a device's abandoned loans. One whose task still waits for it is left for that task's next run, which
 * names itself as `next` and so carries on with its edits. Call it inside {@link withDevice}.
 */
export async function takeBackAbandoned(
  connection: Connection,
  host: Host,
  next?: Pick<Loan, "project" | "team" | "run" | "folder">,
): Promise<Rescue[]> {
  const rescues: Rescue[] = [];
  for (const loan of loansTo(host.env, connection.device.name).filter(isAbandoned)) {
    const team = new Team(host, loan.project, loan.team);
    const asking = next?.project === loan.project && next.team === loan.team ? next.run : undefined;
    const [isLate, isResumed] = !exists(team.paths.ledger) ? [true, false] : await team.read((state) => [
      isSuperseded(state, loan, asking),
      asking !== undefined && state.get(RUNS, asking)?.task === state.get(RUNS, loan.run)?.task,
    ]);
    const needsFolder = next?.folder === loan.folder;
    if (!exists(loan.objects)) await connection.shell.call(["tw_end", loan.mark]);
    else if (isLate || isResumed || needsFolder) {
      const rescue = await takeBack(connection, team, loan, isLate || !isResumed || !needsFolder).catch((error) => {
        // It stays on file, and must not keep other runs from the device.
        if (!next || needsFolder || connection.shell.isLost) throw error;
      });
      if (rescue && rescue !== "gone") rescues.push(rescue);
    }
  }
  return rescues;
}
