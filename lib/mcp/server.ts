import { fromJsonSchema, McpServer } from "@modelcontextprotocol/server";
import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import * as z from "zod/mini";
import { render } from "../cli/render.ts";
import { SILENT } from "../commands/_core/call.ts";
import { loadCommand } from "../commands/_core/catalog.ts";
import type { AnyCommand, Context } from "../commands/_core/command.ts";
import { schemaOf, validateInput } from "../commands/_core/validate.ts";
import { refusalText } from "../engine/refusal.ts";
import { VERSION } from "../platform/self.ts";
import { type Tool, TOOLS } from "./tools.ts";

type ToolResult = { content: { type: "text"; text: string }[]; isError?: boolean };

function inputSchema(command: AnyCommand, { inputs }: Tool): Record<string, unknown> {
  const shape = Object.fromEntries(inputs.map((name) => [name, command.input[name]]));
  const { $schema: _dialect, ...schema } = z.toJSONSchema(schemaOf(shape), {
    io: "input",
    // The command checks its limits itself, and a model needs no reminder of them on every turn.
    override: ({ jsonSchema }) => void (delete jsonSchema.maxLength),
  });
  return schema;
}

async function callTool(command: AnyCommand, tool: Tool, given: object, context: Context): Promise<ToolResult> {
  const { TEAMWORK_AGENT, TEAMWORK_TASK } = context.host.env;
  try {
    const implied = tool.implied?.({ agent: TEAMWORK_AGENT || undefined, task: TEAMWORK_TASK || undefined });
    const input = validateInput(tool.path, command, { ...given, ...implied });
    const result = await command.run(input, { ...context, io: SILENT });
    return { content: [{ type: "text", text: await render(command.text(result, input), { colour: false }) }] };
  } catch (error) {
    return { content: [{ type: "text", text: refusalText(error) }], isError: true };
  }
}

/** An MCP server whose tools act as the agent that the context's environment names. */
async function createMcpServer(context: Context): Promise<McpServer> {
  const server = new McpServer({ name: "teamwork", version: VERSION });
  for (const [name, tool] of Object.entries(TOOLS)) {
    const command = await loadCommand(tool.path);
    server.registerTool(
      name,
      {
        description: tool.description ?? command.summary,
        inputSchema: fromJsonSchema<object>(inputSchema(command, tool)),
      },
      (input) => callTool(command, tool, input, context),
    );
  }
  return server;
}

/** Serves the tools on standard input and output until the client closes its end. */
export async function serveMcp(context: Context): Promise<void> {
  const transport = new StdioServerTransport();
  const closed = Promise.withResolvers<void>();
  const close = transport.close.bind(transport);
  transport.close = (): Promise<void> => close().finally(closed.resolve);
  serveStdio(() => createMcpServer(context), { transport });
  await closed.promise;
}
