import { type Plan, PLAN_LIMITS, type PlanPath, type Problem } from "./plan.ts";
import { isObject } from "./state.ts";
import { CHECKOUTS, PRIORITIES } from "./task.ts";
import { collapse, cut, LIMITS } from "./text.ts";

/** Gives a value its type, or notes why it cannot have it and gives `undefined`. Every scalar arrives as text. */
type Reader = (value: unknown, path: PlanPath, problems: Problem[]) => unknown;

function describe(value: unknown): string {
  if (typeof value === "string") return `"${cut(collapse(value), 40)}"`;
  return value === null ? "empty" : Array.isArray(value) ? "a list" : "a mapping";
}

function expected(what: string, value: unknown, path: PlanPath, problems: Problem[]): undefined {
  const field = path.findLast((step) => typeof step === "string") ?? "a plan";
  const subject = typeof path.at(-1) === "number" ? `each entry of ${field}` : field;
  problems.push({ path, message: `${subject} must be ${what}, not ${describe(value)}` });
}

function textUpTo(limit: number): Reader {
  return (value, path, problems) => {
    if (typeof value !== "string") return expected("text", value, path, problems);
    if (value.length <= limit) return value.trim();
    problems.push({ path, message: `this text has ${value.length} characters, and the limit is ${limit}` });
  };
}

function oneOf(meanings: Record<string, unknown>, shown = Object.keys(meanings)): Reader {
  const known = new Map(Object.entries(meanings).map(([word, meaning]) => [word.toLowerCase(), meaning]));
  return (value, path, problems) =>
    (typeof value === "string" ? known.get(value.trim().toLowerCase()) : undefined) ??
      expected(`one of ${shown.join(", ")}`, value, path, problems);
}

function listOf(item: Reader, limit: number = PLAN_LIMITS.entries): Reader {
  return (value, path, problems) => {
    if (!Array.isArray(value)) return expected("a list", value, path, problems);
    if (value.length <= limit) return value.map((each, index) => item(each, [...path, index], problems));
    problems.push({ path, message: `${path.at(-1)} has ${value.length} entries, and the limit is ${limit}` });
  };
}

const line = textUpTo(LIMITS.line);
const text = textUpTo(LIMITS.text);
const yesOrNo = oneOf({ true: true, false: false, yes: true, no: false }, ["true", "false"]);
const word = (words: readonly string[]): Reader => oneOf(Object.fromEntries(words.map((each) => [each, each])));
const lines = listOf(line, PLAN_LIMITS.tasks);

/** A list of short texts, which may also be written as one text with commas. Those inside braces belong to a glob. */
const names: Reader = (value, path, problems) => {
  const isShort = typeof value === "string" && value.length <= LIMITS.line;
  const items = isShort ? value.split(/,(?![^{}]*\})/) : value;
  return (lines(items, path, problems) as unknown[] | undefined)?.filter(Boolean);
};

/** A mapping with these fields, in any letter case. A required field that is missing or unreadable becomes "". */
function entry(noun: string, required: Record<string, Reader>, optional: Record<string, Reader>): Reader {
  const readers = new Map(Object.entries({ ...required, ...optional }));
  const requiredNames = Object.keys(required);
  const fieldList = [...readers.keys()].join(", ");
  return (value, path, problems) => {
    const fields: Record<string, unknown> = {};
    if (!isObject(value)) expected(`a mapping with the fields ${fieldList}`, value, path, problems);
    for (const [typed, given] of isObject(value) ? Object.entries(value) : []) {
      const name = readers.has(typed) ? typed : typed.trim().toLowerCase();
      const at = [...path, name];
      if (!readers.has(name)) {
        problems.push({ path: at, message: `unknown field ${describe(typed)}; ${noun} has ${fieldList}` });
      } else if (name in fields) {
        problems.push({ path: at, message: `${name} is given twice` });
      } else if (given !== null && (typeof given !== "string" || given.trim() !== "")) {
        fields[name] = readers.get(name)!(given, at, problems);
      }
    }
    for (const name of requiredNames) {
      if (isObject(value) && !(name in fields)) problems.push({ path, message: `${noun} needs the field ${name}` });
      fields[name] ??= "";
    }
    return fields;
  };
}

const task = entry("a task", { key: line, role: line, title: line }, {
  body: text,
  priority: word(PRIORITIES),
  after: names,
  check: text,
  owns: names,
  review: yesOrNo,
  bug: yesOrNo,
  checkout: word(CHECKOUTS),
  land: yesOrNo,
  tags: names,
});

const plan = entry("a plan", {}, {
  goal: text,
  criteria: listOf(entry("a criterion", { id: line, text: line }, { owner: line, check: text })),
  tests: listOf(entry("a test", { layer: line }, { area: line, owner: line, command: text })),
  tasks: listOf(task, PLAN_LIMITS.tasks),
});

/** Whether the data is over the size limit once its aliases are written out. It stops counting at the limit. */
function expandsTooFar(data: unknown): boolean {
  let size = 0;
  for (const stack = [data]; stack.length > 0 && size <= PLAN_LIMITS.bytes;) {
    for (const value of Object.values(stack.pop() ?? {})) {
      size += typeof value === "string" ? value.length + 4 : 16;
      if (typeof value === "object") stack.push(value);
    }
  }
  return size > PLAN_LIMITS.bytes;
}

/** Reads parsed YAML or JSON as a plan. Where there are problems, the plan holds what could be read. */
export function shapePlan(data: unknown): { plan: Plan; problems: Problem[] } {
  if (typeof data === "object" && expandsTooFar(data)) {
    const message = `its aliases expand to more than the limit of ${PLAN_LIMITS.bytes / 2 ** 20} MiB`;
    return { plan: {}, problems: [{ path: [], message }] };
  }
  const problems: Problem[] = [];
  const shaped = plan(data, [], problems) as Plan;
  if (
    problems.length + (shaped.tasks?.length ?? 0) + (shaped.criteria?.length ?? 0) + (shaped.tests?.length ?? 0) === 0
  ) {
    problems.push({ path: [], message: "the plan has no tasks, criteria or tests" });
  }
  return { plan: shaped, problems };
}
