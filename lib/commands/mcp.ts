import { defineCommand, facesOf } from "./_core/command.ts";

export default defineCommand({
  summary: "Serve an agent's tools over MCP on standard input and output",
  details: "Every launch is given this server. It acts as TEAMWORK_AGENT, or without that, as the user.",
  examples: ["teamwork mcp"],
  input: {},
  run: (_input, context) => facesOf(context).mcp(context),
  text: () => [],
});
