/** Files by path. */
export type Files = Record<string, string>;

/** The command that the demo's tests run with. */
export const DEMO_CHECK = "teamwork demo --play tests";

/** The plan of the demo: a calculator in six tasks. */
export const DEMO_PLAN = `goal: A calculator for the command line
criteria:
  - { id: AC-1, text: arithmetic follows precedence and brackets, owner: developer, check: ${DEMO_CHECK} }
tests:
  - { layer: unit, area: calculator, command: ${DEMO_CHECK} }
tasks:
  - { key: tokens, role: developer, title: Split text into tokens, owns: [src/tokens.js, test/tokens.test.js] }
  - { key: evaluate, role: developer, title: Evaluate a syntax tree, owns: [src/evaluate.js, test/evaluate.test.js] }
  - { key: format, role: developer, title: Print numbers readably, owns: [src/format.js, test/format.test.js] }
  - { key: parse, role: developer, title: Parse tokens into a tree, owns: [src/parse.js, test/parse.test.js], after: [tokens] }
  - { key: calc, role: developer, title: Join the parts, owns: [src/calc.js, test/calc.test.js, bin], after: [parse, evaluate, format] }
  - { key: readme, role: developer, title: Write the README, owns: [README.md], after: [parse] }
`;

function test(name: string, ...assertions: string[]): Files {
  const imports = `import assert from "node:assert/strict";\nimport { ${name} } from "../src/${name}.js";\n`;
  return { [`test/${name}.test.js`]: `${imports}\n${assertions.join("\n")}\n` };
}

function parser(levels: string): Files {
  return {
    "src/parse.js": `import { tokens } from "./tokens.js";

const LEVELS = ${levels};

export function parse(text) {
  const rest = tokens(text);
  function level(depth) {
    if (depth === LEVELS.length) {
      if (rest[0] !== "(") return Number(rest.shift());
      rest.shift();
      const inner = level(0);
      rest.shift();
      return inner;
    }
    let tree = level(depth + 1);
    while (LEVELS[depth].includes(rest[0])) tree = [rest.shift(), tree, level(depth + 1)];
    return tree;
  }
  return level(0);
}
`,
    ...test("parse", `assert.deepEqual(parse("1 + 2 * 3"), ["+", 1, ["*", 2, 3]], "* must bind tighter than +");`),
  };
}

function evaluator(guard: string, ...assertions: string[]): Files {
  return {
    "src/evaluate.js": `export function evaluate(tree) {
  if (typeof tree === "number") return tree;
  const [operator, a, b] = [tree[0], evaluate(tree[1]), evaluate(tree[2])];${guard}
  return { "+": a + b, "-": a - b, "*": a * b, "/": a / b }[operator];
}
`,
    ...test("evaluate", `assert.equal(evaluate(["-", 7, ["/", 6, 3]]), 5);`, ...assertions),
  };
}

/** What the scripted authors write for each task: first one draft, and the next if it comes back. */
export const DRAFTS: Readonly<Record<string, readonly Files[]>> = {
  tokens: [{
    "src/tokens.js": `export function tokens(text) {\n  return text.match(/\\d+(\\.\\d+)?|[-+*/()]/g) ?? [];\n}\n`,
    ...test("tokens", `assert.deepEqual(tokens("1.5*(2+3)"), ["1.5", "*", "(", "2", "+", "3", ")"]);`),
  }],
  evaluate: [
    evaluator(""),
    evaluator(
      `\n  if (operator === "/" && b === 0) throw new RangeError("division by zero");`,
      `assert.throws(() => evaluate(["/", 1, 0]), RangeError);`,
    ),
  ],
  format: [{
    "src/format.js": `export function format(number) {\n  return String(Number(number.toPrecision(12)));\n}\n`,
    ...test("format", `assert.equal(format(0.1 + 0.2), "0.3");`),
  }],
  parse: [parser(`[["+", "-", "*", "/"]]`), parser(`[["+", "-"], ["*", "/"]]`)],
  calc: [{
    "src/calc.js": `import { evaluate } from "./evaluate.js";
import { format } from "./format.js";
import { parse } from "./parse.js";

export function calc(text) {
  return format(evaluate(parse(text)));
}
`,
    "bin/calc.js": `import { calc } from "../src/calc.js";\n\nconsole.log(calc(process.argv.slice(2).join(" ")));\n`,
    ...test("calc", `assert.equal(calc("2 + 4 * (7 + 3)"), "42");`),
  }],
  readme: [{ "README.md": '# calc\n\n```sh\nnode bin/calc.js "2 + 4 * (7 + 3)"\nnode --test\n```\n' }],
};
