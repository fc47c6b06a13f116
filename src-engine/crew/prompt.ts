// What a typed prompt asks for.
import { expandCommand } from "../config/commands.ts";
import type { Setup } from "../config/setup.ts";
import { BarnError } from "../protocol/errors.ts";

export type Intent =
  /** `expanded` is what the model reads, where that is not what was typed. */
  | { kind: "chat"; expanded?: string; agent?: string; model?: string }
  | { kind: "goal"; expanded: string }
  | { kind: "shell"; command: string }
  | { kind: "compact" };

export function intentOf(text: string, { commands }: Setup): Intent {
  const typed = text.trim();
  if (/^![^[]/.test(typed)) return { kind: "shell", command: typed.slice(1).trim() };
  // A path such as /usr/bin is no command.
  const [head, word = ""] = /^\/([\p{L}\d][\p{L}\d_:-]*)(?:\s+|$)/u.exec(typed) ?? [];
  if (!head) return { kind: "chat" };
  const name = word.toLowerCase();
  const args = typed.slice(head.length);

  if (name === "compact") return { kind: "compact" };
  if (name === "goal") {
    if (!args) throw new BarnError("usage", "Say what the goal is, as in: /goal add a --verbose flag and test it");
    return { kind: "goal", expanded: `Goal: ${args}` };
  }
  const command = commands.find((each) => each.name.toLowerCase() === name);
  if (command)
    return { kind: "chat", expanded: expandCommand(command, args), agent: command.agent, model: command.model };
  const names = ["goal", "compact", ...commands.map((each) => each.name)].map((each) => `/${each}`);
  throw new BarnError("usage", `There is no command /${word}. Commands: ${names.join(", ")}.`);
}
