import assert from "node:assert/strict";
import { callCommand, SILENT } from "../../lib/commands/_core/call.ts";
import { createContext } from "../../lib/commands/_core/command.ts";
import { workplace } from "./contract.ts";
import { HARNESSES, steps } from "./support.ts";

// Codex lists a skill by its file, the others by its description.
const LISTED = /teamwork\/SKILL\.md|Lead a team of coding agents on a git repository/;

for (const harness of HARNESSES) {
  Deno.test(`${harness} offers its model the skill that refresh installed for it`, async () => {
    await using place = await workplace(harness);
    const host = { cwd: place.cwd, env: place.env, now: () => new Date() };
    await callCommand("refresh", { host: [harness] }, createContext(host, {}, SILENT));
    place.script(steps({ say: "Done." }));
    await place.run();
    assert.ok(place.requests.some(({ text }) => LISTED.test(text)));
  });
}
