/**
 * One input of a command, as plain data: the command line reads it without building a schema, which would take a
 * third of a quick command's time. `validate.ts` makes the zod schema for every other caller.
 */
export interface Field<T = unknown, Presence = "required" | "optional" | "defaulted"> {
  type: "text" | "flag" | "integer" | "decimal" | "choice" | "list" | "repeated";
  help: string;
  presence: Presence;
  default?: T;
  choices?: readonly string[];
  /** The lowest number allowed. */
  least?: number;
}

/** A command's inputs by camelCase name. `noReview` is `--no-review` on the command line. */
export type Shape = Record<string, Field>;

type Values<S extends Shape, Certain> =
  & { [K in keyof S as S[K]["presence"] extends Certain ? K : never]: Exclude<S[K]["default"], undefined> }
  & { [K in keyof S as S[K]["presence"] extends Certain ? never : K]?: Exclude<S[K]["default"], undefined> };

/** What a caller gives. */
export type Given<S extends Shape> = Values<S, "required">;

/** What a command receives, with the defaults filled in. */
export type Input<S extends Shape> = Values<S, "required" | "defaulted">;

/** A required text. */
export function text(help: string): Field<string, "required"> {
  return { type: "text", help, presence: "required" };
}

/** A switch, off by default. */
export function flag(help: string): Field<boolean, "defaulted"> {
  return { type: "flag", help, presence: "defaulted", default: false };
}

/** A whole number, by default 0 or more. */
export function integer(help: string, least = 0): Field<number, "required"> {
  return { type: "integer", help, presence: "required", least };
}

/** A number that may have a fraction, 0 or more. The ledger stores none: convert it first. */
export function decimal(help: string): Field<number, "required"> {
  return { type: "decimal", help, presence: "required", least: 0 };
}

/** One of a few words. The command line accepts any letter case. */
export function choice<const T extends string>(choices: readonly T[], help: string): Field<T, "required"> {
  return { type: "choice", help, presence: "required", choices };
}

/** A list, given on the command line by repeating the option. */
export function repeated(help: string): Field<string[], "required"> {
  return { type: "repeated", help, presence: "required" };
}

/** A list, given on the command line with commas or by repeating the option. */
export function list(help: string): Field<string[], "required"> {
  return { type: "list", help, presence: "required" };
}

/** A field that may be left out. */
export function optional<T>(field: Field<T>): Field<T, "optional"> {
  return { ...field, presence: "optional", default: undefined };
}

/** A field with a value for when it is left out. */
export function withDefault<T>(field: Field<T>, value: NoInfer<T>): Field<T, "defaulted"> {
  return { ...field, presence: "defaulted", default: value };
}

/** `--by`. */
export function by(): Field<string, "optional"> {
  return optional(text("Who acts: an agent, a role or user"));
}

/** `--force REASON`. */
export function force(): Field<string, "optional"> {
  return optional(text("Pass a closed gate for this reason; it is recorded, and must be accepted before STOP"));
}

/** The one field that stands for `--project`. */
export const WORKSPACE: Field<string, "optional"> = optional(text("The same as --project"));

/** `--workspace`, the seat commands' word for `--project`. */
export function workspace(): Field<string, "optional"> {
  return WORKSPACE;
}

/** `--limit`, where 0 means all. */
export function limit(usual: number): Field<number, "defaulted"> {
  return withDefault(integer("Show at most this many; 0 shows all"), usual);
}
