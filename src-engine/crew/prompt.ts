// What a typed prompt asks for.
import { expandCommand } from "../config/commands.ts";
import type { Setup } from "../config/setup.ts";
import { findSkill, skillText } from "../config/skills.ts";
import { BarnError } from "../protocol/errors.ts";

export type Intent =
  /** `expanded` is what the model reads, where that is not what was typed. */
  | { kind: "chat"; expanded?: string; agent?: string; model?: string }
  | { kind: "goal"; expanded: string }
  | { kind: "shell"; command: string }
  | { kind: "compact" };

function withSkill(skills: Setup["skills"], args: string): string {
  // A skill's name may hold spaces.
  const typed = `${args.replace(/\s/g, " ")} `.toLowerCase();
  const fitting = skills.map(({ name }) => name).filter((name) => typed.startsWith(`${name.toLowerCase()} `));
  const name = fitting.sort((a, b) => b.length - a.length)[0] ?? /^\S*/.exec(args)?.[0] ?? "";
  const skill = findSkill(skills, name);
  const request = args.slice(name.length).trim() || "Follow this skill.";
  return `<skill name=${JSON.stringify(skill.name)}>\n${skillText(skill)}\n</skill>\n\n${request}`;
}

export function intentOf(text: string, { commands, skills }: Setup): Intent {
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
  if (name === "skill" && command?.source === "builtin") return { kind: "chat", expanded: withSkill(skills, args) };
  if (command)
    return { kind: "chat", expanded: expandCommand(command, args), agent: command.agent, model: command.model };
  const names = ["goal", "compact", ...commands.map((each) => each.name)].map((each) => `/${each}`);
  throw new BarnError("usage", `There is no command /${word}. Commands: ${names.join(", ")}.`);
}
