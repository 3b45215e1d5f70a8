import { dirname, resolve } from "pathe";
import { launchedRefusal } from "../../engine/actor.ts";
import { MODES } from "../../engine/mode.ts";
import { EXIT, Refusal } from "../../engine/refusal.ts";
import { exists } from "../../platform/files.ts";
import { type Context, usageError } from "../_core/command.ts";
import { choice, flag, type Input, list, optional, text } from "../_core/fields.ts";
import { HARNESS_FIELDS } from "../_shared/choose-harness.ts";
import { LIMIT_FIELDS } from "../_shared/start-team.ts";

/** The inputs of `run`. */
export const RUN_FIELDS = {
  goal: optional(text("What to achieve; leave it out to continue the current goal")),
  harness: optional(list("The agent CLIs: the first plans and writes, and the others review")),
  mode: optional(choice(MODES, "What the agents may do; there is no default")),
  ...HARNESS_FIELDS,
  check: optional(text("The command that every task must pass; by default, one is proposed")),
  setup: optional(text("The command that prepares a worktree; by default, one is proposed")),
  copy: optional(list("Ignored files that each worktree gets; by default, local .env files are proposed")),
  base: optional(text("The branch to land on; by default the current one, or with a remote a new teamwork/<goal>")),
  yes: flag("Accept the proposed commands and every plan without asking"),
  acceptRed: flag("Go on although the check fails before any work"),
  planOnly: optional(text("Save the plan in this new file, and do no work")),
  detach: flag("Go on in the background once the plan is confirmed, and notify at the end"),
  notify: flag("Post the ending to the feed, which runs your notify command"),
  ...LIMIT_FIELDS,
};

export type RunInput = Input<typeof RUN_FIELDS>;

/** Words that read as a subcommand of `run`, with what was most likely meant. */
const MISTAKEN_GOALS: [RegExp, string][] = [
  [/^(status|list|logs?|watch)$/i, "See how it stands with: teamwork status"],
  [/^(continue|resume|again|start|yes)$/i, "Continue the current goal with: teamwork run"],
  [/^(stop|cancel|abort)$/i, "Stop the team with: teamwork shutdown"],
  [/^help$/i, "See: teamwork run --help"],
  [/^\S+\.(ya?ml|json)$/i, "Carry out a plan file with: teamwork plan apply FILE && teamwork run"],
];

/** Refuses what would otherwise fail only after a team was made or a model was paid. */
export function refuseBadInput({ goal, planOnly, detach }: RunInput, { host }: Context): void {
  if (host.env.TEAMWORK_AGENT) throw launchedRefusal("run a goal");
  if (goal?.trim() === "") throw usageError("run", "GOAL is empty");
  const [, meant] = MISTAKEN_GOALS.find(([pattern]) => pattern.test(goal?.trim() ?? "")) ?? [];
  if (meant) {
    throw new Refusal("not-a-goal", `"${goal}" is no goal; a goal says what to achieve`, meant, EXIT.usage);
  }
  if (planOnly === undefined) return;
  if (detach) throw usageError("run", "--plan-only does no work, so there is nothing to --detach");
  const file = resolve(host.cwd, planOnly);
  if (exists(file)) throw new Refusal("file-exists", `${file} exists`, "Name a new file for the plan.", EXIT.usage);
  if (!exists(dirname(file))) {
    throw new Refusal("no-folder", `${dirname(file)} does not exist`, "Create it.", EXIT.usage);
  }
}
