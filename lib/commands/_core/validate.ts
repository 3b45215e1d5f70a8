import * as z from "zod/mini";
import { LIMITS } from "../../engine/text.ts";
import { type AnyCommand, usageError } from "./command.ts";
import type { Field, Shape } from "./fields.ts";

function valueSchema({ type, choices = [], least = -Infinity }: Field): z.ZodMiniType {
  const text = z.string().check(z.maxLength(LIMITS.text));
  if (type === "flag") return z.boolean();
  if (type === "choice") return z.enum(choices);
  if (type === "integer" || type === "decimal") {
    return (type === "integer" ? z.int() : z.number()).check(z.minimum(least));
  }
  return type === "text" ? text : z.array(text);
}

function fieldSchema(field: Field): z.ZodMiniType {
  const schema = valueSchema(field).check(z.describe(field.help));
  if (field.presence === "required") return schema;
  return field.presence === "optional" ? z.optional(schema) : z._default(schema, field.default!);
}

/** The schema of these inputs. */
export function schemaOf(shape: Shape): z.ZodMiniType<Record<string, unknown>> {
  return z.strictObject(Object.fromEntries(Object.entries(shape).map(([name, field]) => [name, fieldSchema(field)])));
}

/** Checks input that a program gave against a command's declaration, and fills in the defaults. */
export function validateInput(path: string, command: AnyCommand, input: unknown): Record<string, unknown> {
  const parsed = schemaOf(command.input).safeParse(input, { error: z.locales.en().localeError });
  if (parsed.success) return parsed.data;
  const [{ path: place, message }] = parsed.error.issues;
  throw usageError(path, `${place.join(".") || "input"}: ${message}`);
}
