// V8 compiles a function in brackets at once, and only what is compiled at once gets into Deno's code cache.
import { type ESTree, Visitor } from "rolldown/utils";
import { parseAst } from "rolldown/parseAst";

type Edit = [start: number, end: number, text: string];

function edited(code: string, edits: Edit[]): string {
  let [result, from] = ["", 0];
  for (const [start, end, text] of edits.sort(([a], [b]) => a - b)) {
    result += code.slice(from, start) + text;
    from = end;
  }
  return result + code.slice(from);
}

/** A method has no place for brackets, so a plain one becomes a function that its class puts on the prototype. */
function methodEdits(code: string, { kind, key, value, start, end, ...method }: ESTree.MethodDefinition): Edit[] {
  const isPlain = kind === "method" && !method.static && !method.computed && !code.slice(start, end).includes("super");
  if (!isPlain || key.type !== "Identifier") return [];
  const opening = `${value.async ? "async " : ""}function${value.generator ? "*" : ""}`;
  return [[start, value.start, `static{this.prototype.${key.name}=(${opening}`], [end, end, ")}"]];
}

function withInnerBrackets(code: string): string {
  const edits: Edit[] = [];
  new Visitor({
    MethodDefinition: (node) => void edits.push(...methodEdits(code, node)),
    // One that imports is a line of the table of commands, of which only one ever runs.
    ArrowFunctionExpression({ start, end }): void {
      if (!code.slice(start, end).includes("import(")) edits.push([start, start, "("], [end, end, ")"]);
    },
  }).visit(parseAst(code));
  return edited(code, edits);
}

/** The same module, with its functions in brackets. Declarations move to the top, as hoisting would move them. */
export function compileAtOnce(source: string): string {
  const code = withInnerBrackets(source);
  const declarations = parseAst(code).body.flatMap((node) => node.type === "FunctionDeclaration" ? [node] : []);
  const hoisted = declarations.map(({ id, start, end }) =>
    `var ${code.slice(id!.start, id!.end)}=(${code.slice(start, id!.start)}${code.slice(id!.end, end)});`
  );
  return hoisted.join("") + edited(code, declarations.map(({ start, end }) => [start, end, ";"]));
}
