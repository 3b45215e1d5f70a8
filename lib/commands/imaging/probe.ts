import { probeImageModel } from "../../inspect/image-models.ts";
import { defineCommand } from "../_core/command.ts";

const FALLBACK = ["a local model (qimg on PATH)", "a hand-authored SVG"];

export default defineCommand({
  summary: "Find an image model for the Designer, without using the network",
  details: "TEAMWORK_IMAGE_MODEL decides, then TEAMWORK_IMAGE_PROVIDER, then the first provider whose key is set.",
  examples: ["teamwork imaging probe"],
  input: {},
  run: (_, { host }) => ({ command: "imaging probe", ...probeImageModel(host.env), fallback: FALLBACK }),
  text: ({ provider, model, ranked, source, fallback }) =>
    model
      ? [
        ["provider", provider!],
        ["model", model],
        ["from", source!],
        ranked.length > 0 && ["ranked", ranked.join(", ")],
      ]
      : [
        `no image model is ${provider ? `known for ${provider}` : "detected"}; name one in TEAMWORK_IMAGE_MODEL`,
        `fallback: ${fallback.join(", then ")}`,
      ],
});
