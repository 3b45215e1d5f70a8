import { buildApplication, buildCommand, run, text_en } from "@stricli/core";
import { type AnyCommand, type Shape, spelling, usageError } from "../commands/_core/command.ts";
import { factsOf, type FieldFacts } from "../commands/_core/fields.ts";

/** Splits at commas, except those inside the braces of a glob such as `*.{ts,js}`. */
function splitList(text: string): string[] {
  return text.split(/,(?![^{}]*\})/).map((item) => item.trim()).filter(Boolean);
}

function isList({ type }: FieldFacts): boolean {
  return type === "list" || type === "repeated";
}

/** Turns typed words into a field's value. What cannot be converted is left for validation to explain. */
function convert(facts: FieldFacts, words: string | string[]): unknown {
  if (Array.isArray(words)) return facts.type === "list" ? words.flatMap(splitList) : words;
  if (facts.type === "number") return words.trim() !== "" && Number.isFinite(Number(words)) ? Number(words) : words;
  return facts.choices.find((choice) => choice.toLowerCase() === words.toLowerCase()) ?? words;
}

/** The parser takes `--name=` and a value of several lines for an argument, so those are handed over as two words. */
function separateValues(words: readonly string[]): string[] {
  const end = words.includes("--") ? words.indexOf("--") : words.length;
  return words.flatMap((word, index) => {
    const [, name, value] = (index < end && /^(--[a-z][a-z\d-]+)=(|.*[\n\r\u2028\u2029].*)$/s.exec(word)) || [];
    return name ? [name, value] : [word];
  });
}

type Flags = Record<string, string | string[] | boolean | undefined>;

async function scan(
  path: string,
  command: AnyCommand,
  options: [string, FieldFacts][],
  words: readonly string[],
): Promise<[Flags, string[]]> {
  const flagName = (name: string): string => spelling(command, name).slice(2);
  const flags = options.map(([name, facts]) => [
    flagName(name),
    facts.type === "flag"
      ? { kind: "boolean", brief: "", optional: true, withNegated: false }
      : { kind: "parsed", brief: "", optional: true, parse: String, variadic: isList(facts) },
  ]);
  let scanned: [Flags, string[]] | undefined;
  let complaint = "";
  const scanner = buildCommand<Flags, string[]>({
    func: (flags, ...args) => void (scanned = [flags, args]),
    parameters: {
      flags: Object.fromEntries(flags),
      aliases: Object.fromEntries(
        Object.entries(command.short ?? {}).map(([letter, name]) => [letter, flagName(name)]),
      ),
      positional: { kind: "array", parameter: { brief: "", parse: String } },
    },
    docs: { brief: "" },
  });
  const application = buildApplication(scanner, {
    name: "teamwork",
    scanner: { allowArgumentEscapeSequence: true },
    localization: { text: text_en },
  });
  const sink = { write: (text: string): void => void (complaint ||= text.trim()) };
  await run(application, separateValues(words), { process: { stdout: sink, stderr: sink } });
  if (scanned) return scanned;
  throw usageError(
    path,
    complaint.replace("No flag registered for", "unknown option").replace("No alias registered for", "unknown option"),
  );
}

/** Turns the words after a command's path into its input. This is the only file that knows the parser. */
export async function parseInput(
  path: string,
  command: AnyCommand,
  words: readonly string[],
): Promise<Record<string, unknown>> {
  const fields = Object.entries(command.input as Shape).map((
    [name, field],
  ): [string, FieldFacts] => [name, factsOf(field)]);
  const options = fields.filter(([name]) => !command.args?.includes(name));
  const [flags, args] = await scan(path, command, options, words);
  const input: Record<string, unknown> = {};
  for (const [name, facts] of options) {
    const value = flags[spelling(command, name).slice(2)];
    if (value !== undefined) input[name] = typeof value === "boolean" ? value : convert(facts, value);
  }
  for (const name of command.args ?? []) {
    const facts = factsOf(command.input[name]);
    if (args.length > 0) input[name] = convert(facts, isList(facts) ? args.splice(0) : args.shift()!);
  }
  if (args.length > 0) throw usageError(path, `unexpected argument "${args[0]}"; quote text that has spaces`);
  return input;
}
