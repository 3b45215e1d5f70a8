// Everyday commands against an empty Deno script, on teams of three sizes.
import { memoryLimits } from "../../lib/engine/memory-consolidate.ts";
import { remember } from "../../lib/engine/memory-edit.ts";
import { words } from "../support/sandbox.ts";
import { count, emptyScript, interleaved, ms, sentence, teamOf, time, timeAndMemory } from "./support.ts";

const HEADLINE = ['task add developer "new ROUND"', "task next developer"];
const OTHERS = [
  "task list",
  "task show k50",
  "task set developer k70 --title renamed-ROUND",
  "task next developer --peek",
  "board",
  "status",
  "graph",
  "pulse",
  "parallel",
  "agents",
  "map",
  "policy show",
  "ledger show",
  "trace k50",
  "review --queue",
  "pr list",
  "archive",
  "load developer",
  'remember developer "fact ROUND"',
  "recall 4321",
  "stats",
  "consolidate --dry-run",
  "criteria add --id AC-ROUND --text works --owner developer --by ceo",
  "criteria list",
  "tests plan",
  "decision add --by ceo --decision choice-ROUND --evidence measured",
  "dispute list",
  "skill candidates",
  "slot acquire --agent developer",
  "model list",
  "feed post --title post-ROUND",
  "inbox developer",
  "flow list",
  "teams list",
];

/** Gives a team 5,000 memory entries, and a history of at least 100,000 records. */
async function age(box) {
  const team = await box.team();
  await team.write(team.identity(), (draft) => {
    for (let n = 0; n < 5000; n++) {
      remember(draft, "developer", { text: sentence(n), layer: "short", importance: n % 4 }, memoryLimits({}));
    }
    for (let n = draft.head.n; n < 90_000; n++) {
      draft.record({ action: "task.status", target: "ceo:T-0001", detail: sentence(n) });
    }
  });
}

export async function bench(teamwork) {
  const rows = [];
  for (const tasks of [100, 10_000, 100_000]) {
    using box = await teamOf(tasks);
    if (tasks === 10_000) await age(box);
    // A well-used cache slows every start of Deno, which would flatter the ratios.
    box.env.DENO_DIR = `${box.root}/deno`;
    const argsOf = (line, round) => words(line.replace("ROUND", round));
    const nameOf = (line) =>
      line.replace(/^(\S+(?: (?:add|next|list|show|set|plan|post|acquire|candidates))?).*/, "$1") +
      (/--(peek|queue)/.exec(line)?.[0].replace(/^/, " ") ?? "");
    const timed = (lines) =>
      Object.fromEntries(lines.map((line) => [
        line,
        (round) => time(box, [...teamwork, ...argsOf(line, round)], HEADLINE.includes(line) ? [0] : [0, 1, 3]),
      ]));
    const empty = emptyScript(box, teamwork);
    // Claims come last, because status compares the branches of tasks in progress through git.
    const others = interleaved({ empty, ...timed(OTHERS) }, 9);
    const peaks = [...OTHERS, ...HEADLINE].map((line) =>
      timeAndMemory(box, teamwork, argsOf(line, "x"), [0, 1, 3]).megabytes
    );
    // A claim is quicker once the queue's view shows only tasks in progress, so each is given back.
    const giveBack = () => time(box, [...teamwork, ...words("task set developer k1 --status todo")]);
    const headline = interleaved({ empty, ...timed(HEADLINE), giveBack }, 101);
    const describe = (times, line) => `${ms(times[line])}, ${(times[line] / times.empty).toFixed(2)}x`;
    const ranked = OTHERS.toSorted((a, b) => others[b] - others[a]);
    const listed = Deno.env.get("BENCH_ALL") ? ranked : ranked.slice(0, 3);
    const at = `${count(tasks)} tasks`;
    rows.push(
      { measure: `Empty script, beside ${at}`, value: ms(headline.empty) },
      ...HEADLINE.map((line) => ({
        measure: `\`${nameOf(line)}\`, ${at}`,
        value: describe(headline, line),
        target: "1.75x",
      })),
      {
        measure: `Median of ${OTHERS.length} other commands, ${at}`,
        value: describe(others, ranked[ranked.length >> 1]),
        target: "1.75x",
      },
      {
        measure: `Slowest of them, ${at}`,
        value: listed.map((line) => `\`${nameOf(line)}\` ${describe(others, line)}`).join("; "),
        target: "1.75x",
      },
      { measure: `Highest peak memory, ${at}`, value: `${Math.max(...peaks)} MB`, target: "70 MB" },
    );
  }
  return rows;
}
