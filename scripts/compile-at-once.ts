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

function says(code: string, { start, end }: ESTree.Span, word: string): boolean {
  return code.slice(start, end).includes(word);
}

/** A method has no place for brackets, so it becomes a function, with this text before and after it. */
function asFunction(start: number, method: ESTree.Function, before: string, after: string): Edit[] {
  const keyword = `${method.async ? "async " : ""}function${method.generator ? "*" : ""}`;
  return [[start, method.start, `${before}(${keyword}`], [method.end, method.end, `)${after}`]];
}

function classEdits(code: string, members: ESTree.ClassElement[]): Edit[] {
  // A private method becomes a field, which the fields above it could not call.
  const fieldsMayCall = members.some((member) => member.type === "PropertyDefinition" && says(code, member, "this"));
  return members.flatMap((member) => {
    if (member.type !== "MethodDefinition" || member.kind !== "method" || member.computed) return [];
    const { key, value, start } = member;
    if (says(code, member, "super")) return [];
    if (key.type === "Identifier") {
      return asFunction(start, value, `static{this${member.static ? "" : ".prototype"}.${key.name}=`, "}");
    }
    const canBeField = key.type === "PrivateIdentifier" && !member.static && !fieldsMayCall;
    return canBeField ? asFunction(start, value, `#${key.name}=`, ";") : [];
  });
}

function withInnerBrackets(code: string): string {
  const edits: Edit[] = [];
  const bracket = ({ start, end }: ESTree.Span): void => void edits.push([start, start, "("], [end, end, ")"]);
  new Visitor({
    ClassBody: ({ body }) => void edits.push(...classEdits(code, body)),
    Property(node): void {
      if (!("method" in node && node.method) || node.computed || node.key.type !== "Identifier") return;
      if (says(code, node, "super")) return;
      edits.push(...asFunction(node.start, node.value as ESTree.Function, `${node.key.name}:`, ""));
    },
    // The value of a method starts at its parameters.
    FunctionExpression: (node) => void (code[node.start] !== "(" && bracket(node)),
    // One that only imports is a line of the table of commands, of which just one ever runs.
    ArrowFunctionExpression: (node) => void (!code.startsWith("import(", node.body.start) && bracket(node)),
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
