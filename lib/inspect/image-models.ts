import { findExecutable } from "../platform/executable.ts";
import type { Env } from "../platform/host.ts";

/** The providers in order of preference, the variables that reveal each, and its models, best first. */
const PROVIDERS = [
  { name: "openai", variable: /^OPENAI_API_KEY$/, models: ["gpt-image-1", "dall-e-3"] },
  {
    name: "google",
    variable: /^(GEMINI|GOOGLE)_API_KEY$/,
    models: ["imagen-4.0-ultra-generate-001", "imagen-4.0-generate-001", "gemini-2.5-flash-image"],
  },
  {
    name: "black-forest-labs",
    variable: /^(BFL|BLACK_FOREST_LABS)_API_KEY$/,
    models: ["flux-1.1-pro", "flux-1-dev", "flux-1-schnell"],
  },
  { name: "stability", variable: /^STABILITY_API_KEY$/, models: ["stable-image-ultra", "sd3.5-large", "sd3.5-medium"] },
  {
    name: "replicate",
    variable: /^REPLICATE_API_TOKEN$/,
    models: ["black-forest-labs/flux-1.1-pro", "stability-ai/stable-diffusion-3.5-large"],
  },
  { name: "local", variable: /^QIMG_/, program: "qimg", models: ["qwen-image-2.1", "sdxl", "sd3.5-large"] },
];

/** The image model to use. `source` names the variable or program that decided it, never a value. */
export interface ImageModel {
  provider: string | null;
  model: string | null;
  ranked: string[];
  source: string | null;
}

function ambientProvider(env: Env): { name: string; source: string } | undefined {
  for (const { name, variable, program } of PROVIDERS) {
    const source = Object.keys(env).find((key) => variable.test(key) && env[key].trim() !== "") ??
      (program && findExecutable(program, env) && `${program} on PATH`);
    if (source) return { name, source };
  }
}

/** Picks an image model from the environment and PATH alone. */
export function probeImageModel(env: Env): ImageModel {
  const model = env.TEAMWORK_IMAGE_MODEL?.trim();
  const named = env.TEAMWORK_IMAGE_PROVIDER?.trim().toLowerCase();
  const provider = named
    ? { name: named, source: "TEAMWORK_IMAGE_PROVIDER" }
    : model
    ? undefined
    : ambientProvider(env);
  const ranked = PROVIDERS.find(({ name }) => name === provider?.name)?.models ?? [];
  if (model) return { provider: provider?.name ?? "custom", model, ranked, source: "TEAMWORK_IMAGE_MODEL" };
  return { provider: provider?.name ?? null, model: ranked[0] ?? null, ranked, source: provider?.source ?? null };
}
