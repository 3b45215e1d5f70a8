import type { HarnessChoice } from "../../engine/harness-choice.ts";
import { EXIT, Refusal } from "../../engine/refusal.ts";
import { defined } from "../../engine/state.ts";
import { parseHarness } from "../../harness/catalog.ts";
import type { Env } from "../../platform/host.ts";
import { assertUsable } from "../../supervisor/readiness.ts";
import { optional, text } from "../_core/fields.ts";

/** The options that go with a harness, wherever one is named. */
export const HARNESS_FIELDS = {
  command: optional(text("For the command harness, the shell command; for acp, the agent's program")),
  model: optional(text("The model id; by default, the harness's own")),
  effort: optional(text("The reasoning effort, in the harness's own words")),
  profile: optional(text("The account profile to run on")),
  device: optional(text("The device to run on")),
};

/** Checks a harness as it was typed, with its options, and refuses one that could not be launched. */
export function chooseHarness(
  typed: string,
  options: Omit<HarnessChoice, "harness" | "version">,
  env: Env,
): HarnessChoice {
  const { name: harness, version } = parseHarness(typed);
  const { mode, command, model, effort, profile, device } = options;
  const needsCommand = harness === "command" || harness === "acp";
  if (needsCommand && !command?.trim()) {
    throw new Refusal(
      "no-command",
      `the ${harness} harness needs a program to run`,
      'Add: --command "CMD"',
      EXIT.usage,
    );
  }
  const choice = {
    harness,
    mode,
    ...defined({ version, command: needsCommand ? command : undefined, model, effort, profile, device }),
  };
  assertUsable(choice, env);
  return choice;
}
