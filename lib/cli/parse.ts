import { type AnyCommand, spelling, usageError } from "../commands/_core/command.ts";
import type { Field, Shape } from "../commands/_core/fields.ts";
import { LIMITS, plural } from "../engine/text.ts";

/** What is wrong with a command line. */
class Mistake extends Error {}

/** An option, unless it has white space before any `=`: that is text which happens to start with a dash. */
const OPTION = /^(--[a-zA-Z][\w-]*|-[a-zA-Z])(?:=(.*))?$/s;

function isList({ type }: Field): boolean {
  return type === "list" || type === "repeated";
}

/** Sorts the words by the input that they are for. */
async function scan(command: AnyCommand, words: readonly string[]): Promise<Map<string, string[]>> {
  const shape: Shape = command.input;
  const args: readonly string[] = command.args ?? [];
  const names = Object.keys(shape).filter((name) => !args.includes(name));
  const nameOf = (option: string): string | undefined => {
    const name = option[1] === "-"
      ? option.slice(2).replace(/-(.)/g, (_, c) => c.toUpperCase())
      : command.short?.[option[1]];
    return names.find((known) => known === name);
  };
  const typed = new Map<string, string[]>();
  const positional: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const word = words[index];
    const [, option, attached] = (word[0] === "-" && OPTION.exec(word)) || [];
    if (word === "--") positional.push(...words.slice(index + 1, index = words.length));
    else if (!option) positional.push(word);
    if (!option) continue;
    const name = nameOf(option);
    if (name === undefined) {
      const { suggestion } = await import("./help.ts");
      throw new Mistake(
        `unknown option ${option}${suggestion(option, names.map((known) => spelling(command, known)))}`,
      );
    }
    const value = attached ?? (shape[name].type === "flag" ? "true" : words[++index]);
    const isForgotten = attached === undefined && value?.startsWith("--") && nameOf(value.split("=")[0]);
    if (value === undefined || isForgotten) throw new Mistake(`${option} needs a value`);
    typed.set(name, [...typed.get(name) ?? [], value]);
  }
  const needed = args.filter((name) => shape[name].presence === "required").map((name) => spelling(command, name));
  // Which of them was left out cannot be told.
  if (positional.length < needed.length && needed.length > 1) {
    throw new Mistake(`it takes ${needed.join(" ")}, but was given ${plural(positional.length, "argument")}`);
  }
  for (const name of args) {
    if (positional.length > 0) typed.set(name, positional.splice(0, isList(shape[name]) ? Infinity : 1));
  }
  if (positional.length > 0) throw new Mistake(`unexpected argument "${positional[0]}"; quote text that has spaces`);
  return typed;
}

function numberFrom(word: string, { type, least = -Infinity }: Field, label: string): number {
  const number = word.trim() === "" ? NaN : Number(word);
  if (type === "integer" ? !Number.isSafeInteger(number) : !Number.isFinite(number)) {
    throw new Mistake(`${label} must be a ${type === "integer" ? "whole number" : "number"}, not "${word}"`);
  }
  if (number < least) throw new Mistake(`${label} must be at least ${least}`);
  return number;
}

function choiceFrom(word: string, choices: readonly string[], label: string): string {
  const choice = choices.find((choice) => choice.toLowerCase() === word.toLowerCase());
  if (choice === undefined) throw new Mistake(`${label} must be one of ${choices.join(", ")}, not "${word}"`);
  return choice;
}

function valueFrom(words: string[], field: Field, label: string): unknown {
  if (words.some((word) => word.length > LIMITS.text)) {
    throw new Mistake(`${label} is over the limit of ${LIMITS.text} characters`);
  }
  if (field.type === "repeated") return words;
  // Commas inside braces belong to a glob such as *.{ts,js}.
  if (field.type === "list") {
    return words.flatMap((word) => word.split(/,(?![^{}]*\})/)).map((item) => item.trim()).filter(Boolean);
  }
  const [word] = words;
  if (words.some((other) => other !== word)) throw new Mistake(`${label} is given twice`);
  if (field.type === "flag") return choiceFrom(word, ["true", "false"], label) === "true";
  if (field.type === "choice") return choiceFrom(word, field.choices!, label);
  return field.type === "text" ? word : numberFrom(word, field, label);
}

/** Turns the words after a command's path into its input, with the defaults. No other file knows the syntax. */
export async function parseInput(
  path: string,
  command: AnyCommand,
  words: readonly string[],
): Promise<Record<string, unknown>> {
  try {
    const typed = await scan(command, words);
    const input: Record<string, unknown> = {};
    for (const [name, field] of Object.entries(command.input as Shape)) {
      const given = typed.get(name);
      if (given) input[name] = valueFrom(given, field, spelling(command, name));
      else if (field.presence === "defaulted") input[name] = field.default;
      else if (field.presence === "required") throw new Mistake(`${spelling(command, name)} is required`);
    }
    return input;
  } catch (error) {
    throw error instanceof Mistake ? usageError(path, error.message) : error;
  }
}
