// A project's .mcp.json, which other harnesses read too, as one more layer of its config.
import { join } from "node:path";
import { messageOf } from "../protocol/errors.ts";
import type { ConfigLayer } from "../protocol/methods/config.ts";
import { parseConfig } from "./config-file.ts";
import type { Reader } from "./reader.ts";
import { valueAt } from "./values.ts";

/** The file belongs to other programs too, so a fault in it is named and stops nothing. */
export async function readMcpJson(reader: Reader, directory: string | null): Promise<ConfigLayer[]> {
  if (directory === null) return [];
  const path = join(directory, ".mcp.json");
  try {
    const text = await reader.text(path);
    if (!text?.trim()) return [];
    const { values } = parseConfig(path, text, false, (given) => ({ mcp: valueAt(given, ["mcpServers"]) ?? {} }));
    return [{ source: "project", path, values }];
  } catch (error) {
    reader.warnings.push(`Skipped .mcp.json. ${messageOf(error)}`);
    return [];
  }
}
