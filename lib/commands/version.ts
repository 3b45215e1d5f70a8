import manifest from "../../deno.json" with { type: "json" };
import { defineCommand } from "./_core/command.ts";

export default defineCommand({
  summary: "Print the version",
  examples: ["teamwork version"],
  input: {},
  run: () => ({ version: manifest.version }),
  text: ({ version }) => [`teamwork ${version}`],
});
