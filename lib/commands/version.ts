import { VERSION } from "../platform/self.ts";
import { defineCommand } from "./_core/command.ts";

export default defineCommand({
  summary: "Print the version",
  examples: ["teamwork version"],
  input: {},
  run: () => ({ version: VERSION }),
  text: ({ version }) => [`teamwork ${version}`],
});
