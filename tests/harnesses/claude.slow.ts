import assert from "node:assert/strict";
import { readText } from "../../lib/platform/files.ts";
import { contract, workplace } from "./contract.ts";
import { steps } from "./support.ts";

contract("claude");

Deno.test("claude: an approved command may be a whole shell line, and the model and effort can be chosen", async () => {
  await using place = await workplace("claude");
  await Deno.writeTextFile(place.path("a.sh"), "echo ran >> ran.txt");
  const line = "(sh ./*.sh || exit 1) && sh a.sh, x; sh a.sh";
  place.script(steps({ shell: line }, { say: "Done." }));
  const { events } = await place.run({ allowedCommands: [line], model: "claude-sonnet-4-5-b", effort: "low" });
  assert.deepEqual(events("denied"), []);
  assert.equal(readText(place.path("ran.txt")), "ran\nran\n");
  assert.equal(place.requests[0].model, "claude-sonnet-4-5-b");
});
