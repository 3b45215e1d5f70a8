import { EXIT, Refusal } from "../../engine/refusal.ts";
import { plural } from "../../engine/text.ts";
import type { Proposal } from "../../supervisor/goal/planner.ts";
import type { ProjectCommands } from "../../supervisor/goal/project-commands.ts";
import type { Pursuer } from "../../supervisor/goal/pursue.ts";
import type { Io } from "../_core/command.ts";
import { block, type Lines, paint } from "../_core/lines.ts";
import { graphTree } from "../_shared/graph-tree.ts";

const YES = /^y(es)?$/i;
const NO = /^(no?|q(uit)?)?$/i;
/** Too little to be a wish. Other scripts may write a whole sentence without a space. */
const ONE_WORD = /^[!-~]+$/;

/** Asks until there is no complaint about the answer. An empty answer, as after Ctrl-C, ends it too. */
export async function askUntilClear(
  io: Io,
  question: Lines,
  complaintAbout: (answer: string) => string | false,
): Promise<string> {
  let answer = await io.ask?.(question) ?? "";
  for (let complaint; answer && (complaint = complaintAbout(answer));) {
    answer = await io.ask?.([paint("yellow", complaint), question.at(-1)]) ?? "";
  }
  return answer;
}

const isYesOrNo = (answer: string): boolean => YES.test(answer) || NO.test(answer);
const askYesOrNo = (io: Io, question: Lines): Promise<string> =>
  askUntilClear(io, question, (answer) => !isYesOrNo(answer) && "Answer y or n.");

/** Tells of several lines, none of them a table row. */
export function tellAll(io: Io, lines: Lines): void {
  for (const line of lines) if (typeof line === "string") io.progress(line);
}

/** A plan as the user confirms it. No command is cut short or left out. */
export function proposalLines({ graph, criteria, commands, unreviewed }: Omit<Proposal, "text">): Lines {
  const uses = Map.groupBy(commands, ({ command }) => command);
  return [
    "",
    paint("bold", "Tasks"),
    ...graphTree(graph),
    unreviewed.length > 0 && paint("yellow", `These would land with no review: ${unreviewed.join(", ")}`),
    "",
    paint("bold", "Criteria"),
    ...criteria.map(({ id, text, check }) =>
      `  ${id}: ${text}${check === null ? " (no command: an agent attests it)" : ""}`
    ),
    "",
    paint("bold", `Teamwork will run ${plural(uses.size, "command")}, with your rights`),
    ...[...uses].flatMap(([command, purposes]) => [
      ...block(command, "  $ "),
      paint("dim", `      ${purposes.map(({ purpose }) => purpose).join(", ")}`),
    ]),
    "",
  ];
}

/** Shows a plan, and has it confirmed by `--yes` or by whoever is at the terminal. */
export function planConfirmer(io: Io, yes: boolean): Pursuer["confirm"] {
  return async (proposal) => {
    if (yes) tellAll(io, proposalLines(proposal));
    if (yes || !io.ask) return yes;
    const answer = await askUntilClear(
      io,
      [...proposalLines(proposal), "Go ahead? (y, n, or say what to change)"],
      (typed) => !isYesOrNo(typed) && ONE_WORD.test(typed) && "Answer y or n, or describe a change in a few words.",
    );
    return YES.test(answer) || (!NO.test(answer) && { wish: answer });
  };
}

/** Asks a question that only a yes passes. With nobody to ask, that is a no. */
export async function agrees(io: Io, lines: Lines): Promise<boolean> {
  return YES.test(await askYesOrNo(io, lines));
}

/** Has each proposed command kept, dropped or replaced. An empty answer gives up. */
async function reviseCommands(io: Io, proposed: ProjectCommands): Promise<ProjectCommands | undefined> {
  const revised: ProjectCommands = {};
  for (const name of (["setup", "check", "copy"] as const).filter((name) => proposed[name])) {
    const answer = await io.ask?.([`--${name} ${proposed[name]}? (y, n for none, or type another)`]);
    if (!answer) return undefined;
    if (NO.test(answer)) continue;
    if (name === "copy") revised.copy = YES.test(answer) ? proposed.copy : answer.split(/\s*,\s*/).filter(Boolean);
    else revised[name] = YES.test(answer) ? proposed[name] : answer;
  }
  return revised;
}

/** Proposes the project's own commands. They are used only with `--yes`, or as answered at the terminal. */
export async function confirmCommands(io: Io, yes: boolean, proposed: ProjectCommands): Promise<ProjectCommands> {
  const lines = [
    "The project's files suggest:",
    proposed.setup && `  --setup  ${proposed.setup}  (prepares each worktree)`,
    proposed.check && `  --check  ${proposed.check}  (every task must pass it)`,
    proposed.copy && `  --copy   ${proposed.copy.join(",")}  (ignored files that each agent's worktree gets)`,
  ].filter((line) => typeof line === "string");
  if (yes) tellAll(io, lines);
  const answer = yes ? "y" : await askYesOrNo(io, [...lines, "Use these? (y, or n to change them)"]);
  const chosen = YES.test(answer) ? proposed : /^n/i.test(answer) && await reviseCommands(io, proposed);
  if (chosen) return chosen;
  const hint = 'Accept them with: teamwork run --yes. Or give each option yourself; "" means none.';
  throw new Refusal("unconfirmed", ["the project's commands are not confirmed", ...lines].join("\n"), hint, EXIT.error);
}
