import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";

async function sandbox() {
  const box = await Sandbox.withoutGit();
  return Object.assign(box, { settings: (await box.team()).paths.settings });
}

async function modelOf(box, name) {
  const { provider, model, source } = await box.json(`model get ${name}`);
  return `${provider} ${model} ${source}`;
}

Deno.test("an agent's model wins over its role's, in any spelling", async () => {
  using box = await sandbox();
  assert.equal(await modelOf(box, "developer"), "null null unset");
  await box.ok("model set developer --provider acme --model small");
  await box.ok("model set Developer-1 --model large");
  assert.equal(await modelOf(box, "developer-1"), "null large agent");
  assert.equal(await modelOf(box, "developer-2"), "acme small role");
  assert.match(await box.ok("model list"), /developer +acme\/small +\(role\)[^]*developer-1 +large +\(agent\)/);
  await box.ok("model set developer-1 --unset");
  assert.equal(await modelOf(box, "developer-1"), "acme small role");
  await box.exits(1, "model set developer");
  await box.exits(1, "model set nobody --model x");
  await box.exits(1, "model get nobody");
  await box.exits(2, "model set developer --model x --unset");
  await box.exits(1, "model set developer --model x", { env: { TEAMWORK_AGENT: "developer" } });
  assert.equal(await modelOf(box, "developer"), "acme small role");
});

Deno.test("model auto routes only ids from the environment, and writes only with --apply", async () => {
  using box = await sandbox();
  assert.match(
    await box.ok("model auto"),
    /reviewer +strong +unset[^]*TEAMWORK_MODEL_STRONG[^]*TEAMWORK_MODEL_ECONOMY/,
  );
  await box.exits(1, "model auto --apply");
  const env = {
    ANTHROPIC_MODEL: "other",
    CODEX_MODEL: "big",
    TEAMWORK_AGENT_HOST: "Codex",
    TEAMWORK_MODEL_ECONOMY: "mini",
  };
  const { host, assignments } = await box.json("model auto", { env });
  assert.deepEqual([host, assignments.ceo.model, assignments.tester.model], ["codex", "big", "mini"]);
  assert.equal(await modelOf(box, "ceo"), "null null unset");
  await box.ok("model auto --apply", { env });
  assert.equal(await modelOf(box, "reviewer-2"), "null big role");
  assert.match(await box.ok("ledger show --action model.auto"), /strong=big economy=mini/);
});

Deno.test("a hand-edited Settings.json keeps its unknown keys, digits and line endings", async () => {
  using box = await sandbox();
  const lines = [
    '\ufeff{"TeamId": "00112233", "LaneMax": 3, "ollama-cloud": "2", "Mine": {"id": 12345678901234567890},',
    '"Models": {"note": "hi", "agents": {"Architect": {"model": "old", "provider": ""}}}}',
  ];
  Deno.writeTextFileSync(box.settings, lines.join("\r\n"));
  assert.deepEqual((await box.json("slot list")).providers, [{ provider: "ollama-cloud", used: 0, cap: 2, free: 2 }]);
  assert.equal(await modelOf(box, "architect"), "null old agent");
  await box.ok("model set architect --model new");
  await box.exits(3, "pulse --interval 7");
  assert.equal(await modelOf(box, "architect"), "null new role");
  const text = Deno.readTextFileSync(box.settings);
  assert.match(text, /"id": 12345678901234567890\r\n/);
  const { TeamId, LaneMax, PulseMinutes, Models } = JSON.parse(text);
  assert.deepEqual([TeamId, LaneMax, PulseMinutes, Models.note], ["00112233", 3, 7, "hi"]);
});

Deno.test("a broken Settings.json is named with its line and cause, and never overwritten", async () => {
  using box = await sandbox();
  const faults = [
    ['{\n"a": 1,\n}', "line 3: Expected double-quoted property name"],
    ['{\n"a": "x",\n"b": oops,\n"c": 1\n}', "line 3: Unexpected token 'o'"],
    ['{\n"a":', "line 2: Unexpected end of JSON input"],
    ["[]", "line 1: it must hold one JSON object"],
    ['{\n"a": 1,\n"openai": -1}', "line 3: openai must be a whole number, 0 or more"],
    ['{"Models": {\n"roles": {"ceo":\n{"model": 4}}}}', "line 3: Models.roles.ceo.model must be a string"],
  ];
  for (const [text, cause] of faults) {
    Deno.writeTextFileSync(box.settings, text);
    for (const line of ["model set ceo --model x", "pulse --interval 3", "slot acquire --agent ceo"]) {
      const output = await box.exits(2, line);
      assert.ok(output.includes(`${box.settings}, ${cause}\n`), output);
    }
    assert.equal(Deno.readTextFileSync(box.settings), text);
  }
  await box.ok("remember ceo unaffected");
});
