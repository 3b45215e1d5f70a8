import assert from "node:assert/strict";
import { eventLine } from "../../lib/commands/_shared/event-line.ts";

Deno.test("a task's setbacks are told in words, with their reasons", () => {
  const told = (action) => eventLine({ ts: "2026-01-02T03:04:05Z", action, target: "developer:T-0001", detail: "why" });
  for (const action of ["selfcheck.base-red", "commit.reject", "land.conflict", "land.fail", "review.void"]) {
    assert.match(told(action), /developer:T-0001\W+sent back\W+why$/);
  }
  assert.match(told("selfcheck.base-wait"), /T-0001\W+waiting\W+why$/);
  assert.match(told("task.resume"), /T-0001\W+resumed\W+why$/);
});
