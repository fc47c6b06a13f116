// An MCP server that speaks only the stateless revision. Its tools' names would fail a request as they are.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

console.log("A stray line on standard output.");
console.error(`Started with ${process.env.API_TOKEN}`);
serveStdio(
  () => {
    const server = new McpServer({ name: "modern", version: "1" });
    for (const name of ["hay.count", "hay_count", "long".repeat(20)])
      server.registerTool(name, {}, () => ({ content: [{ type: "text", text: `${name} ${process.env.API_TOKEN}` }] }));
    return server;
  },
  { legacy: "reject" },
);
