import { hashArtifacts } from "../checks/artifacts.ts";
import type { Identity } from "../engine/actor.ts";
import { PULL_REQUESTS } from "../engine/pull-request.ts";
import { EXIT, Refusal } from "../engine/refusal.ts";
import { claimReview, releaseReview, reviewHolder } from "../engine/review-claim.ts";
import { RUNS } from "../engine/run.ts";
import { patch } from "../engine/state.ts";
import { requireTask, resolveTask } from "../engine/task-handle.ts";
import { MAX_ATTEMPTS } from "../engine/task-return.ts";
import { awaitsLanding, mustLand, type Task } from "../engine/task.ts";
import type { Team } from "../store/team.ts";
import { judge } from "../workflow/judge.ts";
import { landQueue } from "../workflow/land.ts";
import { type ReviewPacket, reviewPacket } from "../workflow/review-packet.ts";
import { type Context, defineCommand, usageError } from "./_core/command.ts";
import { by, choice, flag, force, limit, optional, repeated, text } from "./_core/fields.ts";
import type { Input } from "./_core/fields.ts";
import { block, type Lines, paintState } from "./_core/lines.ts";
import { describeLandings, landingLines, type Landings } from "./_shared/landing.ts";
import { queueLines, reviewQueue } from "./_review/queue.ts";

const input = {
  agent: optional(text("The role whose queue has the task")),
  handle: optional(text("The task's id, key or title")),
  queue: flag("List what awaits a verdict"),
  packet: flag("Show the task with its evidence, flags and diff"),
  full: flag("Do not clip long text"),
  limit: limit(20),
  claim: flag("Reserve the review, so that no other reviewer starts it"),
  release: flag("Give up that claim"),
  by: by(),
  result: optional(choice(["pass", "fail"], "The verdict")),
  evidence: optional(text("What you verified; a pass needs it")),
  findings: optional(text("What is wrong; a fail needs it")),
  commit: optional(text("The commit that you reviewed; the verdict is refused if another is submitted")),
  acceptProtected: optional(text("Why the flagged changes to tests or their configuration are right")),
  artifact: optional(repeated("A file in the project that backs the verdict; it is hashed")),
  baseline: optional(text("Where your verification started")),
  replay: optional(text("A command with which another can repeat it")),
  keepBranch: flag("Keep the branch once it has landed"),
  noMerge: flag("Record the verdict, and leave the landing to pr merge"),
  force: force(),
};

type Given = Input<typeof input>;

interface Judged {
  task: Task;
  result: "pass" | "fail";
  /** Whether all that was asked for has happened. */
  complete: boolean;
  /** Another reviewer whose claim this verdict ended. */
  overtook: string | null;
  landings: Landings | null;
}

type Outcome =
  | ReturnType<typeof reviewQueue>
  | { packet: ReviewPacket }
  | { task: Task; claimedBy: string | null }
  | Judged;

function closedGates(task: Task, { result, evidence }: Given): Refusal[] {
  if (result === "fail") return [];
  const noEvidence = new Refusal("no-evidence", "a pass needs --evidence", "Say what you verified.");
  const hint = `Its author must run: teamwork pr open --agent ${task.claimedBy ?? task.role} --task ${task.id}`;
  const noPr = new Refusal("no-pr", `${task.ref} has no PR`, hint, EXIT.gate);
  return [...evidence?.trim() ? [] : [noEvidence], ...mustLand(task) && task.pr === null ? [noPr] : []];
}

async function giveVerdict(team: Team, who: Identity, seen: Task, input: Given, { io }: Context): Promise<Judged> {
  const {
    result,
    evidence,
    findings,
    commit,
    acceptProtected,
    baseline,
    replay,
    artifact,
    keepBranch,
    noMerge,
    force,
  } = input;
  if (!result) throw new Refusal("no-result", "a review needs --result", "Add --result pass or --result fail.");
  if (result === "fail" && !findings?.trim()) {
    throw new Refusal("no-findings", "a fail needs --findings", "Say what is wrong.");
  }
  const note = (result === "pass" ? [evidence, findings] : [findings, evidence]).filter(Boolean).join("\n");
  const attachments = { baseline, replay, artifacts: artifact && await hashArtifacts(team, artifact) };
  const gates = closedGates(seen, input);
  const judged = await judge(team, who, seen.ref, { result, note, commit, acceptProtected, attachments, gates, force });
  const holder = reviewHolder(seen, judged.updated);
  const outcome = { result, overtook: holder === judged.verdict?.by ? null : holder };
  if (!awaitsLanding(judged)) {
    return { task: judged, ...outcome, complete: result === "fail" || judged.status === "done", landings: null };
  }
  if (keepBranch) {
    const entry = { action: "pr.keep", target: judged.ref, role: judged.role };
    await team.write(who, (draft) => draft.record(entry, patch(PULL_REQUESTS, judged.pr!, { keepBranch })));
  }
  // The supervisor lands what its reviewers pass, in batches, and no agent has to sit through the checks.
  const agent = who.launchedAs;
  const isSupervised = agent && await team.read((state) => state.count(RUNS, { agent, status: "running" }) > 0);
  if (noMerge || isSupervised) return { task: judged, ...outcome, complete: true, landings: null };
  const report = await landQueue(team, who, { only: [judged.ref], signal: io.interrupted() });
  const task = await team.read((state) => requireTask(state, judged.ref));
  return { task, ...outcome, complete: task.status === "done", landings: await describeLandings(team, report) };
}

function verdictLines({ task, result, overtook, landings }: Judged): Lines {
  const { ref, status, attempts, feedback, mergeCommit } = task;
  const sequel = (): Lines => {
    if (result === "fail") return [`It is ${paintState(status)}, with ${attempts} of ${MAX_ATTEMPTS} attempts spent.`];
    if (landings && landingLines(landings).length > 0) return landingLines(landings);
    if (status === "done") {
      return [mergeCommit ? `merged at ${mergeCommit.slice(0, 7)}` : "It is done, and lands nothing."];
    }
    if (status === "review") {
      return [`It is not in the base yet. A running supervisor lands it; so does: teamwork pr merge --pr ${task.pr}`];
    }
    return [`The verdict is void, and ${ref} is ${paintState(status)}:`, ...block(feedback ?? "")];
  };
  return [`review of ${ref}: ${paintState(result)}`, overtook && `This ends the claim of ${overtook}.`, ...sequel()];
}

export default defineCommand({
  summary: "Judge another's work; a pass lands it",
  details: "No author of a task may judge it. A verdict holds for one commit. A pass runs the checks on the merged " +
    "tree and moves the base; if the work did not land, the command says why and exits 1. A fail returns the task.",
  examples: [
    "teamwork review --queue",
    "teamwork review developer T-0001 --packet",
    'teamwork review developer T-0001 --by reviewer-1 --result pass --evidence "Read the diff and ran the CLI"',
    'teamwork review developer T-0001 --by user --result fail --findings "An empty file crashes it"',
  ],
  args: ["agent", "handle"],
  input,
  async run(input, context): Promise<Outcome> {
    const { by, queue, packet, claim, release, result, force } = input;
    if ([queue, packet, claim, release, result].filter(Boolean).length > 1) {
      throw usageError("review", "give one of --queue, --packet, --claim, --release and --result");
    }
    const team = await context.team();
    if (queue) return team.read((state) => reviewQueue(state, input));
    const isRef = input.handle === undefined && input.agent?.includes(":");
    const [agent, handle] = isRef ? input.agent!.split(":") : [input.agent, input.handle];
    if (agent === undefined || handle === undefined) {
      throw new Refusal("no-task", "a review needs AGENT and HANDLE", "See what waits with: teamwork review --queue");
    }
    const who = team.identity({ by, agent });
    const seen = await team.read((state) => resolveTask(state, handle, agent));
    if (packet) return { packet: await reviewPacket(team, seen.ref) };
    if (!claim && !release) return giveVerdict(team, who, seen, input, context);
    const task = await team.write(who, (draft) => {
      const task = requireTask(draft, seen.ref);
      return claim ? claimReview(draft, task, draft.actor.name) : releaseReview(draft, task, force);
    });
    return { task, claimedBy: task.reviewClaim?.by ?? null };
  },
  text(outcome) {
    if ("queue" in outcome) return queueLines(outcome);
    if ("packet" in outcome) return block(outcome.packet.text, "");
    if ("result" in outcome) return verdictLines(outcome);
    const { task, claimedBy } = outcome;
    return [claimedBy ? `${claimedBy} claimed the review of ${task.ref}` : `the review of ${task.ref} is released`];
  },
  exitCode: (outcome) => "complete" in outcome && !outcome.complete ? EXIT.error : EXIT.ok,
});
