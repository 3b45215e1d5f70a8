import * as z from "zod/mini";
import { LIMITS } from "../../engine/text.ts";

type Text = z.ZodMiniString<string>;

const PROJECT_ALIAS = "The same as --project";
const commaLists = new WeakSet<z.ZodMiniType>();

/** A required text. */
export function text(help: string): Text {
  return z.string().check(z.maxLength(LIMITS.text), z.describe(help));
}

/** A switch, off by default. */
export function flag(help: string): z.ZodMiniDefault<z.ZodMiniBoolean<boolean>> {
  return z._default(z.boolean().check(z.describe(help)), false);
}

/** A whole number, by default 0 or more. */
export function integer(help: string, least = 0): z.ZodMiniNumberFormat {
  return z.int().check(z.minimum(least), z.describe(help));
}

/** A number that may have a fraction, 0 or more. The ledger stores none: convert it first. */
export function decimal(help: string): z.ZodMiniNumber<number> {
  return z.number().check(z.minimum(0), z.describe(help));
}

/** One of a few words. The command line accepts any letter case. */
export function choice<const T extends string>(values: readonly T[], help: string): z.ZodMiniEnum<{ [K in T]: K }> {
  return z.enum(values).check(z.describe(help));
}

/** A list, given on the command line by repeating the option. */
export function repeated(help: string): z.ZodMiniArray<Text> {
  return z.array(z.string().check(z.maxLength(LIMITS.text))).check(z.describe(help));
}

/** A list, given on the command line with commas or by repeating the option. */
export function list(help: string): z.ZodMiniArray<Text> {
  const field = repeated(help);
  commaLists.add(field);
  return field;
}

/** A field that may be left out. */
export function optional<T extends z.ZodMiniType>(field: T): z.ZodMiniOptional<T> {
  return z.optional(field);
}

/** A field with a value for when it is left out. */
export function withDefault<T extends z.ZodMiniType>(
  field: T,
  value: z.util.NoUndefined<z.output<T>>,
): z.ZodMiniDefault<T> {
  return z._default(field, value);
}

/** `--by`. */
export function by(): z.ZodMiniOptional<Text> {
  return optional(text("Who acts: an agent, a role or user"));
}

/** `--force REASON`. */
export function force(): z.ZodMiniOptional<Text> {
  return optional(text("Pass a closed gate for this reason; it is recorded, and must be accepted before STOP"));
}

/** `--workspace`, the seat commands' word for `--project`. */
export function workspace(): z.ZodMiniOptional<Text> {
  return optional(text(PROJECT_ALIAS));
}

/** Whether a field is the one that `workspace` makes. */
export function isProjectAlias(field: z.ZodMiniType | undefined): boolean {
  return field !== undefined && factsOf(field).help === PROJECT_ALIAS;
}

/** `--limit`, where 0 means all. */
export function limit(usual: number): z.ZodMiniDefault<z.ZodMiniNumberFormat> {
  return withDefault(integer("Show at most this many; 0 shows all"), usual);
}

/** What a face needs to know to parse, complete or document a field. */
export interface FieldFacts {
  type: "text" | "flag" | "number" | "choice" | "list" | "repeated";
  help: string;
  required: boolean;
  choices: string[];
  default?: unknown;
}

/** Reads a field's declaration. */
export function factsOf(field: z.ZodMiniType): FieldFacts {
  if (field instanceof z.ZodMiniOptional || field instanceof z.ZodMiniDefault) {
    const inner = factsOf(field.def.innerType as z.ZodMiniType);
    return { ...inner, required: false, default: "defaultValue" in field.def ? field.def.defaultValue : undefined };
  }
  const types: Record<string, FieldFacts["type"]> = {
    boolean: "flag",
    number: "number",
    enum: "choice",
    array: commaLists.has(field) ? "list" : "repeated",
  };
  return {
    type: types[field.def.type] ?? "text",
    help: z.globalRegistry.get(field)?.description ?? "",
    required: true,
    choices: field instanceof z.ZodMiniEnum ? Object.values(field.def.entries).map(String) : [],
  };
}
