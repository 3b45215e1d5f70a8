import { type AnyCommand, spelling } from "../commands/_core/command.ts";
import type { Field, Shape } from "../commands/_core/fields.ts";

/** One input, as help, completions and the reference show it. */
export interface Parameter extends Field {
  required: boolean;
  choices: readonly string[];
  /** `TITLE` or `--priority`. */
  name: string;
  /** The name with its short form and value: `-n, --limit N`. */
  label: string;
  /** The help, with the choices and the default. */
  explanation: string;
  isArgument: boolean;
}

const VALUES = {
  text: " TEXT",
  flag: "",
  integer: " N",
  decimal: " N",
  choice: " WORD",
  list: " LIST",
  repeated: " TEXT",
};

/** A command's inputs: its arguments in order, then its options. */
export function parametersOf(command: AnyCommand): Parameter[] {
  const args: readonly string[] = command.args ?? [];
  const keys = [...args, ...Object.keys(command.input).filter((key) => !args.includes(key))];
  return keys.map((key) => {
    const facts = (command.input as Shape)[key];
    const { choices = [], presence } = facts;
    const name = spelling(command, key);
    const isArgument = args.includes(key);
    const letter = Object.keys(command.short ?? {}).find((letter) => command.short![letter] === key);
    const usual = facts.type === "flag" ? "" : String(facts.default ?? "");
    const notes = [
      choices.join(", "),
      usual && `default ${usual}`,
      presence === "required" && !isArgument && "required",
      facts.type === "repeated" && !isArgument && "repeatable",
    ].filter(Boolean);
    return {
      ...facts,
      choices,
      required: presence === "required",
      name,
      label: isArgument ? name : `${letter ? `-${letter}, ` : ""}${name}${VALUES[facts.type]}`,
      explanation: facts.help + (notes.length > 0 ? ` (${notes.join("; ")})` : ""),
      isArgument,
    };
  });
}

/** `teamwork task add AGENT TITLE [options]`. */
export function usageOf(path: string, command: AnyCommand): string {
  const parameters = parametersOf(command);
  const words = parameters.filter(({ isArgument, required }) => isArgument || required).map((parameter) => {
    const { name, type, required, isArgument } = parameter;
    const word = isArgument ? name + (type === "repeated" || type === "list" ? "..." : "") : name + VALUES[type];
    return required ? word : `[${word}]`;
  });
  return ["teamwork", path, ...words, ...(words.length < parameters.length ? ["[options]"] : [])].join(" ");
}
