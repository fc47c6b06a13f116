import type { Command } from "commander";
import { BarnError } from "../../src-engine/protocol/errors.ts";
import { parseValue } from "../config-keys.ts";
import { LOCAL, subcommand } from "../manage.ts";
import { print, printJson, progress } from "../output.ts";
import { printTools } from "../tool-list.ts";

export default function define(program: Command): void {
  const tools = program.command("tools").description("list, try and switch the tools that agents have");

  subcommand(tools, "list", "list the built-in tools, and those of MCP servers", async ({ engine, projectId, flags }) =>
    (flags.json ? printJson : printTools)(await engine.call("tool.list", { projectId })),
  );

  subcommand(
    tools,
    "info <tool>",
    "show what a model is told of a tool",
    async ({ engine, projectId, flags }, name) => {
      const tool = (await engine.call("tool.list", { projectId })).find(
        (each) => each.name.toLowerCase() === name.toLowerCase(),
      );
      if (!tool) throw new BarnError("usage", `There is no tool ${name}. "barn tools list" names them.`);
      if (flags.json) return printJson(tool);
      print(`${tool.name}${tool.enabled ? "" : " (off)"}`, "bold");
      print(`${tool.description}\n\n${JSON.stringify(tool.parameters, null, 2)}`);
    },
  );

  subcommand<[string], { params: string }>(
    tools,
    "test <tool>",
    "make one real call, with no model and no undo",
    async ({ engine, projectId, flags }, name) => {
      const input = parseValue(flags.params) as Record<string, unknown>;
      if (input?.constructor !== Object)
        throw new BarnError("usage", `--params takes a JSON object, such as '{"path": "README.md"}'.`);
      const result = await engine.call("tool.test", { projectId, name, input });
      if (result.status !== "done") process.exitCode = 1;
      if (flags.json) printJson(result);
      else (result.status === "done" ? print : progress)(result.output);
    },
  ).option("--params <json>", "its arguments", "{}");

  for (const [verb, enabled] of [
    ["enable", true],
    ["disable", false],
  ] as const) {
    subcommand(
      tools,
      `${verb} <tool>`,
      `switch a tool ${enabled ? "on" : "off"}`,
      ({ engine, projectId, flags }, name) =>
        engine.call("tool.switch", { projectId, name, enabled, layer: flags.local ? "project" : undefined }),
    ).option(...LOCAL);
  }
}
