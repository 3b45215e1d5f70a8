import assert from "node:assert/strict";
import { compileAtOnce } from "../scripts/compile-at-once.ts";

const SOURCE = `
const early = hoisted(2);
function hoisted(n) { return n > 0 ? n + hoisted(n - 1) : 0 }
function* letters() { yield* "ab" }
const expression = function (n) { return n * 2 };
class Base {
  #seed = 1;
  static make() { return new this() }
  #add(n) { return this.#seed + n }
  async *#stream() { yield this.#add(1) }
  get seed() { return this.#seed }
  name() { return "base" }
  all() { return Array.fromAsync(this.#stream()) }
}
class Derived extends Base {
  first = this.#later();
  #later() { return "later" }
  name() { return super.name() + "+derived" }
}
const object = {
  __proto__: { greet() { return "hi" } },
  greet() { return super.greet() + "!" },
  async twice(n) { return [n].map((x) => expression(x) + this.one) },
  ["com" + "puted"]() { return 7 },
  get one() { return 1 },
};
const made = Derived.make();
const result = [early, ...letters(), made.seed, made.first, made.name(), await made.all(), object.greet(),
  await object.twice(3), object.computed()];
export { result };`;

const run = async (code) => (await import(`data:text/javascript,${encodeURIComponent(code)}`)).result;

Deno.test("a module behaves the same with its functions in brackets", async () => {
  const expected = [3, "a", "b", 1, "later", "base+derived", [2], "hi!", [7], 7];
  assert.deepEqual(await run(SOURCE), expected);
  assert.deepEqual(await run(compileAtOnce(SOURCE)), expected);
});

Deno.test("every kind of function that can be is put in brackets, but for one that only imports", () => {
  const code = compileAtOnce(`${SOURCE} const load = () => import("./x.js");`);
  for (const start of ["hoisted=(function", "expression = (function", "make=(function", "#add=(function"]) {
    assert.ok(code.includes(start), start);
  }
  assert.match(code, /prototype\.all=\(function.*twice:\(async function.*map\(\(\(x\)/s);
  assert.match(code, /load = \(\) => import/);
});
