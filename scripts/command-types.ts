// Spells out what each command takes and returns. JSR publishes only types that are written down, and these are inferred.
import { resolve } from "pathe";
import ts from "typescript";
import { commandPaths, loadCommand } from "../lib/commands/_core/catalog.ts";
import type { Field, Shape } from "../lib/commands/_core/fields.ts";

const COMMANDS = resolve(import.meta.dirname!, "../lib/commands");

function inputType(shape: Shape): string {
  const typeOf = ({ type, choices = [] }: Field): string => {
    if (type === "choice") return choices.map((choice) => JSON.stringify(choice)).join(" | ");
    return {
      text: "string",
      flag: "boolean",
      integer: "number",
      decimal: "number",
      list: "string[]",
      repeated: "string[]",
    }[type];
  };
  const members = Object.entries(shape).map(([name, field]) =>
    `\n/** ${field.help.replaceAll("*/", "*\\/")}. */\n${name}${field.presence === "required" ? "" : "?"}: ${
      typeOf(field)
    };`
  );
  return members.length > 0 ? `{${members.join("")}\n}` : "Record<string, never>";
}

/** Writes types out structurally, declaring each of the project's interfaces once. */
class TypeWriter {
  readonly declarations: string[] = [];
  readonly #names = new Map<ts.Type, string>();

  constructor(readonly checker: ts.TypeChecker) {}

  write(type: ts.Type): string {
    const { checker } = this;
    if (type.flags & ts.TypeFlags.Any) throw new Error("A command's result holds a type that could not be inferred.");
    if (type.isUnion() && !(type.flags & ts.TypeFlags.Boolean)) {
      const parts = [...new Set(type.types.map((part) => this.write(part)))].sort();
      const isBoolean = parts.includes("true") && parts.includes("false");
      return [...parts.filter((part) => !isBoolean || !/^(true|false)$/.test(part)), ...isBoolean ? ["boolean"] : []]
        .join(" | ");
    }
    const items = (): string[] => checker.getTypeArguments(type as ts.TypeReference).map((item) => this.write(item));
    if (checker.isTupleType(type)) return `[${items().join(", ")}]`;
    if (checker.isArrayType(type)) return `${type.symbol.name}<${items()[0]}>`;
    if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return checker.typeToString(type);
    return type.isClassOrInterface() ? this.#named(type) : this.#members(type);
  }

  #named(type: ts.Type): string {
    const known = this.#names.get(type);
    if (known) return known;
    const taken = new Set(this.#names.values());
    let name = type.symbol.name;
    for (let number = 2; taken.has(name); number++) name = `${type.symbol.name}${number}`;
    this.#names.set(type, name);
    const members = this.#members(type);
    this.declarations.push(`export interface ${name} ${members}`);
    return name;
  }

  #members(type: ts.Type): string {
    const members = this.checker.getPropertiesOfType(type).map((property) => {
      const isOptional = property.flags & ts.SymbolFlags.Optional;
      const written = this.write(this.checker.getTypeOfSymbol(property));
      return `${JSON.stringify(property.name)}${isOptional ? "?" : ""}: ${written};`.replace(/^"(\w+)"/, "$1");
    }).sort();
    const values = type.getStringIndexType();
    if (values) members.push(`[name: string]: ${this.write(values)};`);
    return members.length > 0 ? `{ ${members.join(" ")} }` : "Record<string, never>";
  }
}

/** pathe takes its types from Node's, which the compiler does not have here. */
const PATH_TYPES = `declare module "node:path" {
  const path: Record<"basename" | "dirname" | "join" | "normalize" | "relative" | "resolve", (...parts: string[]) => string>;
  export = path;
}`;

function compile(): ts.Program {
  const denoTypes = Deno.makeTempFileSync({ suffix: ".d.ts" });
  Deno.writeFileSync(denoTypes, new Deno.Command(Deno.execPath(), { args: ["types"] }).outputSync().stdout);
  Deno.writeTextFileSync(denoTypes, PATH_TYPES, { append: true });
  const options = { strict: true, lib: ["lib.esnext.d.ts"], types: [], resolveJsonModule: true };
  const program = ts.createProgram([`${COMMANDS}/_registry.ts`, denoTypes], {
    ...options,
    module: ts.ModuleKind.Preserve,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
  });
  Deno.removeSync(denoTypes);
  return program;
}

/** The text of `lib/commands/_types.ts`, not yet formatted. */
export async function commandTypesSource(): Promise<string> {
  const program = compile();
  const checker = program.getTypeChecker();
  const writer = new TypeWriter(checker);
  const entries: string[] = [];
  for (const path of commandPaths()) {
    const module = checker.getSymbolAtLocation(program.getSourceFile(`${COMMANDS}/${path.replaceAll(" ", "/")}.ts`)!)!;
    const declared = checker.getTypeOfSymbol(checker.tryGetMemberInModuleExports("default", module)!);
    const result = writer.write(checker.getTypeArguments(declared as ts.TypeReference)[1]);
    const { summary, input } = await loadCommand(path);
    entries.push(`/** ${summary}. */\n"${path}": {\ninput: ${inputType(input)};\nresult: ${result};\n};`);
  }
  return [
    "// Generated by `deno task generate`.",
    `/** What each command takes and returns. */\nexport interface Commands {\n${entries.join("\n")}\n}`,
    ...writer.declarations.sort(),
  ].join("\n\n");
}
