import { EXIT, Refusal } from "../../engine/refusal.ts";
import { plural } from "../../engine/text.ts";
import type { Proposal } from "../../supervisor/goal/planner.ts";
import type { ProjectCommands } from "../../supervisor/goal/project-commands.ts";
import type { Pursuer } from "../../supervisor/goal/pursue.ts";
import type { Io } from "../_core/command.ts";
import { block, type Lines, paint } from "../_core/lines.ts";
import { graphTree } from "../_graph-tree.ts";

const YES = /^y(es)?$/i;
const NO = /^(no?)?$/i;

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
    const answer = await io.ask([...proposalLines(proposal), "Go ahead? (y, n, or say what to change)"]);
    return YES.test(answer) || (!NO.test(answer) && { wish: answer });
  };
}

/** Asks a question that only a yes passes. With nobody to ask, that is a no. */
export async function agrees(io: Io, lines: Lines): Promise<boolean> {
  return YES.test(await io.ask?.(lines) ?? "");
}

/** Proposes the project's own commands. They are used only with `--yes`, or a yes at the terminal. */
export async function confirmCommands(io: Io, yes: boolean, proposed: ProjectCommands): Promise<ProjectCommands> {
  const lines = [
    "The project's files suggest:",
    proposed.setup && `  --setup  ${proposed.setup}  (prepares each worktree)`,
    proposed.check && `  --check  ${proposed.check}  (every task must pass it)`,
    proposed.copy && `  --copy   ${proposed.copy.join(",")}  (ignored files that each agent's worktree gets)`,
  ].filter((line) => typeof line === "string");
  if (yes) tellAll(io, lines);
  if (yes || await agrees(io, [...lines, "Use these? (y, n)"])) return proposed;
  const hint = 'Accept them with: teamwork run --yes. Or give each option yourself; "" means none.';
  throw new Refusal("unconfirmed", ["the project's commands are not confirmed", ...lines].join("\n"), hint, EXIT.error);
}
