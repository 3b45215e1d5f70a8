import type { HarnessChoice } from "../../engine/harness-choice.ts";
import { type Mode, MODES } from "../../engine/mode.ts";
import { EXIT, messageOf, Refusal } from "../../engine/refusal.ts";
import { defined } from "../../engine/state.ts";
import { harnessesOnPath, parseHarness } from "../../harness/catalog.ts";
import type { Team } from "../../store/team.ts";
import { crewOf } from "../../supervisor/goal/crew.ts";
import { type Context, type Io, usageError } from "../_core/command.ts";
import { chooseHarness } from "../_shared/choose-harness.ts";
import { askUntilClear } from "./dialogue.ts";
import type { RunInput } from "./input.ts";

const MODE_HELP = [
  "  edit    writes files and runs the team's checks",
  "  auto    also runs the commands that the harness itself approves",
  "  bypass  does everything unasked",
  "  pi and the command harness have no approvals: they may do everything in each of these.",
];

const namesIn = (answer: string): string[] => answer.split(/[\s,]+/).filter(Boolean);

function complaintAbout(names: string[], installed: string[]): string | false {
  try {
    const missing = names.find((name) => !installed.includes(parseHarness(name).name));
    return missing !== undefined && `${missing} is not among those installed.`;
  } catch (error) {
    return messageOf(error);
  }
}

async function askHarnesses({ host, io }: Context): Promise<string[]> {
  const installed = harnessesOnPath(host.env).map(({ name }) => name);
  const question = [`Installed: ${installed.join(", ")}`, "Which one writes? Add a second, as A,B, to review:"];
  const complain = (answer: string): string | false => complaintAbout(namesIn(answer), installed);
  const named = installed.length > 0 ? namesIn(await askUntilClear(io, question, complain)) : [];
  if (named.length > 0) return named;
  const hint = installed.length > 0
    ? `Add: --harness ${installed.slice(0, 2).join(",")} --mode edit (installed: ${installed.join(", ")})`
    : "No agent CLI is installed. Install one, such as claude or codex, or use: --harness command --command CMD";
  throw new Refusal("no-harness", "no harness is chosen", hint, EXIT.usage);
}

async function askMode(io: Io): Promise<Mode> {
  const modeOf = (answer: string): Mode | undefined =>
    MODES.find((mode) => mode !== "plan" && mode === answer.toLowerCase());
  const question = ["An agent in mode", ...MODE_HELP, "Which mode? (edit, auto, bypass)"];
  const mode = modeOf(await askUntilClear(io, question, (answer) => !modeOf(answer) && "That is none of the three."));
  if (mode) return mode;
  throw new Refusal("no-mode", "no mode is chosen", ["Add --mode, with one of:", ...MODE_HELP].join("\n"), EXIT.usage);
}

/** The harnesses to give the team, from the options or from the user. There are none where the saved ones stand. */
export async function chooseHarnesses(
  { harness, mode: givenMode, command, device, model, effort, profile }: RunInput,
  saved: Team | undefined,
  context: Context,
): Promise<HarnessChoice[]> {
  const options = { command, device, model, effort, profile };
  const crew = await saved?.read((state) => crewOf(state, ["developer"])) ?? [];
  if (!harness?.length && crew.length > 0) {
    const [loose] = Object.keys(defined({ ...options, mode: givenMode }));
    if (loose) throw usageError("run", `--${loose} needs --harness; leave both out to keep the saved choices`);
    return [];
  }
  const names = harness?.length ? harness : await askHarnesses(context);
  const canonical = names.map((name) => parseHarness(name).name);
  // A mode is consent to what one harness may do, so it carries over to no other.
  const savedMode = canonical.every((name) => name === crew[0]?.choice.harness) ? crew[0].choice.mode : undefined;
  const mode = givenMode ?? savedMode ?? await askMode(context.io);
  if (mode === "plan") throw usageError("run", "in mode plan nobody can write; to only plan, use --plan-only FILE");
  // A model, an effort or an account belongs to one harness.
  return names.map((name, index) =>
    chooseHarness(name, { ...(index === 0 ? options : { command, device }), mode }, context.host.env)
  );
}
