import assert from "node:assert/strict";
import { playGames } from "./play.ts";

Deno.test("random commands by random actors never break the rule for done", async () => {
  const seen = await playGames({ seed: 5, games: 3, length: 60 });
  assert.ok(seen.landed > 0 && seen.refused > 0 && seen.done > seen.landed && seen.stops >= 3, JSON.stringify(seen));
});
