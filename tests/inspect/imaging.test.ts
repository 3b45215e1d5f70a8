import assert from "node:assert/strict";
import { Sandbox } from "../support/sandbox.ts";

Deno.test("imaging probe resolves the model, then the provider, then the first key that is set", async () => {
  using box = new Sandbox();
  const probe = async (env) => {
    const { provider, model } = await box.json("imaging probe", { env });
    return `${provider} ${model}`;
  };
  assert.match(await box.ok("imaging probe", { env: { OLLAMA_API_KEY: "k" } }), /no image model.*local model.*SVG/s);
  box.write({ qimg: "#!/bin/sh\n" }, box.bin);
  assert.equal(await probe({ OPENAI_API_KEY: "" }), "local qwen-image-2.1");
  const env = { STABILITY_API_KEY: "hidden", OPENAI_API_KEY: "hidden" };
  assert.equal(await probe(env), "openai gpt-image-1");
  assert.doesNotMatch(await box.ok("imaging probe", { env }), /hidden/);
  assert.equal(await probe({ ...env, TEAMWORK_IMAGE_PROVIDER: "Stability" }), "stability stable-image-ultra");
  assert.equal(await probe({ ...env, TEAMWORK_IMAGE_MODEL: "mine" }), "custom mine");
});
