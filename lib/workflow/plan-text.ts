import {
  type Event,
  EVENT_ID,
  FAILSAFE_SCHEMA,
  getScalarValue,
  load,
  mergeTag,
  nullCoreTag,
  parseEvents,
  YAMLException,
} from "js-yaml";
import { shapePlan } from "../engine/plan-shape.ts";
import { type Plan, PLAN_LIMITS, type PlanPath, type Problem } from "../engine/plan.ts";
import { Refusal } from "../engine/refusal.ts";
import { plural } from "../engine/text.ts";

/** A plan as it was written, and what to call it in messages. */
export interface PlanSource {
  name: string;
  text: string;
}

const SHOWN_PROBLEMS = 50;
const HINT = "Nothing was changed. Correct the plan, and apply it again.";

/** Reads a plan's bytes. It stops at the size limit, however long the stream is. */
export async function readPlanSource(name: string, stream: ReadableStream<Uint8Array>): Promise<PlanSource> {
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of stream) {
    if ((size += chunk.length) > PLAN_LIMITS.bytes) {
      const message = `${name} is over the limit of ${PLAN_LIMITS.bytes / 2 ** 20} MiB`;
      throw new Refusal("invalid-plan", message, "Split it into several plans.");
    }
    chunks.push(chunk as Uint8Array<ArrayBuffer>);
  }
  try {
    return { name, text: new TextDecoder("utf-8", { fatal: true }).decode(await new Blob(chunks).arrayBuffer()) };
  } catch {
    throw new Refusal("invalid-plan", `${name} is not UTF-8 text`, "Save it as UTF-8.");
  }
}

/** The parser holds every value in memory, and a dense text within the size limit has more than would fit. */
function refuseTooManyValues({ name, text }: PlanSource): void {
  const separator = /[,:\n]|[-?][ \t\r]/g;
  let count = 0;
  while (count <= PLAN_LIMITS.separators && separator.test(text)) count++;
  if (count <= PLAN_LIMITS.separators) return;
  const message = `${name} is over the limit of ${PLAN_LIMITS.separators} lines, list entries, commas and colons`;
  throw new Refusal("invalid-plan", message, "Split it into several plans.");
}

/** Parses YAML, of which JSON is a part. Scalars stay as typed, so that `key: 1.10` and `check: true` keep their text. */
export function parsePlan({ name, text }: PlanSource): { plan: Plan; problems: Problem[] } {
  refuseTooManyValues({ name, text });
  const schema = FAILSAFE_SCHEMA.withTags(nullCoreTag, mergeTag);
  try {
    return shapePlan(load(text, { schema, maxDepth: PLAN_LIMITS.depth, maxTotalMergeKeys: PLAN_LIMITS.tasks * 10 }));
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const place = error.mark ? `${name}:${error.mark.line + 1}` : name;
    const excerpt = error.mark?.snippet ? `\n${error.mark.snippet}` : "";
    throw new Refusal("invalid-plan", `${place}: this is not YAML or JSON: ${error.reason}${excerpt}`, HINT);
  }
}

/** The position after the node that starts at `at`. */
function skipNode(events: readonly Event[], at: number): number {
  let depth = 0;
  do {
    const { type } = events[at++];
    depth += type === EVENT_ID.POP ? -1 : Number(type === EVENT_ID.MAPPING || type === EVENT_ID.SEQUENCE);
  } while (depth > 0);
  return at;
}

function offsetOf(event: Event): number {
  if (event.type === EVENT_ID.SCALAR) return event.valueStart;
  return "start" in event ? event.start : "anchorStart" in event ? event.anchorStart : -1;
}

/** The line of the deepest part of the path that the text spells out. */
function lineOf(text: string, events: readonly Event[], path: PlanPath): number {
  let node = 1;
  let offset = offsetOf(events[node]);
  for (const step of path) {
    const inMapping = events[node].type === EVENT_ID.MAPPING;
    if (!inMapping && events[node].type !== EVENT_ID.SEQUENCE) break;
    const isStep = (event: Event, index: number): boolean =>
      inMapping
        ? event.type === EVENT_ID.SCALAR && getScalarValue(text, event).trim().toLowerCase() === step
        : index === step;
    let child = node + 1;
    for (let index = 0; events[child].type !== EVENT_ID.POP && !isStep(events[child], index); index++) {
      child = skipNode(events, inMapping ? skipNode(events, child) : child);
    }
    if (events[child].type === EVENT_ID.POP) break;
    offset = Math.max(offset, offsetOf(events[child]));
    node = inMapping ? child + 1 : child;
  }
  return (text.slice(0, Math.max(offset, 0)).match(/\r\n?|\n/g)?.length ?? 0) + 1;
}

/** The refusal that gives the problems as `file:line: cause`, in the order of the text. */
export function refusalFor({ name, text }: PlanSource, problems: readonly Problem[]): Refusal {
  const events = parseEvents(text, {});
  const lines = problems.slice(0, SHOWN_PROBLEMS)
    .map(({ path, message }) => ({ line: lineOf(text, events, path), message }))
    .sort((a, b) => a.line - b.line)
    .map(({ line, message }) => `${name}:${line}: ${message}`);
  if (problems.length > lines.length) lines.push(`... and ${problems.length - lines.length} more`);
  return new Refusal("invalid-plan", [`the plan has ${plural(problems.length, "problem")}`, ...lines].join("\n"), HINT);
}
