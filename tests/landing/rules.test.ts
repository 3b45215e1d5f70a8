import assert from "node:assert/strict";
import * as fc from "fast-check";
import { protectedFlags } from "../../lib/engine/change-gates.ts";
import { commitMessage, conventionalSubject } from "../../lib/engine/commit-message.ts";
import { ownershipOverlaps, pathMatcher } from "../../lib/engine/ownership.ts";

Deno.test("ownership overlaps whenever one path matches both lists", () => {
  const path = (segments) =>
    fc.array(fc.constantFrom(...segments), { minLength: 1, maxLength: 3 }).map((s) => s.join("/"));
  const names = ["a", "b", "a.ts", "b.js"];
  const glob = path([...names, "*", "**", "*.ts", "a*", "{a,b}", "?", "{a/b,b}", "[ab].*"]);
  fc.assert(
    fc.property(glob, glob, fc.array(path(names), { minLength: 20 }), (a, b, paths) => {
      const [inA, inB] = [pathMatcher([a]), pathMatcher([b])];
      return !paths.some((one) => inA(one) && inB(one)) || ownershipOverlaps([a], [b]);
    }),
    { numRuns: 500 },
  );
  for (const [a, b] of [["src/a/**", "src/b/**"], ["src/*.ts", "src/*.js"], ["src/a", "src/ab"], ["a/*/x", "a/*/y"]]) {
    assert.equal(ownershipOverlaps([a], [b]), false, `${a} ${b}`);
  }
  assert.equal(ownershipOverlaps([], ["**"]), false);
  assert.ok(pathMatcher(["./app/[id]/"])("app/[id]/page.tsx"));
});

Deno.test("protected paths flag what weakens a test, and not what adds one", () => {
  const flagged = (path, added, removed = [], protect = null) =>
    protectedFlags(protect, [{ path, added, removed }]).length > 0;
  for (const marker of ["it.skip('a')", "xit('a')", "@pytest.mark.xfail", "t.Skip()", "  ignore: true,", "#[ignore]"]) {
    assert.ok(flagged("tests/a", [marker]), marker);
  }
  assert.ok(flagged("a_test.go", [], ["x"]) && flagged(".github/workflows/ci.yml", [], ["run: test"]));
  assert.ok(flagged("package.json", ['"test": "true"'], ['"test": "jest"']));
  assert.ok(!flagged("package.json", ['"test": "jest",', '"build": "tsc"'], ['"test": "jest"']));
  assert.ok(!flagged("package.json", ['"zod": "4"'], ['"zod": "3"']));
  assert.ok(!flagged("tests/a", ["model.fit('x'); exit('a')"]) && !flagged("src/a.ts", ["it.skip('a')"], ["x"]));
  assert.ok(flagged("src/a.ts", [], ["x"], ["src"]) && !flagged("tests/a", [], ["x"], ["src"]));
});

Deno.test("no title makes a default message break the conventional rules or forge a trailer", () => {
  const pieces = fc.constantFrom(
    "API",
    "Add",
    " ",
    ".",
    "\n\n",
    "Teamwork-Task: x",
    "\x1b[0m",
    "😀",
    "é",
    "w".repeat(120),
  );
  fc.assert(fc.property(fc.array(pieces, { maxLength: 30, size: "max" }).map((all) => all.join("")), (title) => {
    const text = { type: "feat", scope: "t-0001", subject: conventionalSubject(title), role: "developer" };
    const [header, gap, ...rest] = commitMessage({ ...text, fields: { Deliverable: title } }).split("\n");
    assert.match(header, /^feat\(t-0001\): (?![A-Z]).*[^. ]$/);
    assert.equal(gap, "");
    assert.ok([header, ...rest].every((line) => line.length <= 100 && !/^Teamwork-|\p{Cc}/u.test(line)));
  }));
});
