/** An MCP server on stdio whose one tool appends a line to the file that NOTES names. */
import { McpServer } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import * as z from "zod";

const server = new McpServer({ name: "notes", version: "1" });
server.registerTool(
  "note",
  { description: "Keeps a note", inputSchema: z.object({ text: z.string() }) },
  ({ text }) => {
    Deno.writeTextFileSync(Deno.env.get("NOTES"), `${text}\n`, { append: true });
    return { content: [{ type: "text", text: "NOTE_KEPT" }] };
  },
);
await server.connect(new StdioServerTransport());
