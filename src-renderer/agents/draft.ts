// An agent as the form holds it, and the way back to the fields of its file.
import { create } from "zustand";
import type { Agent, PermissionRule, Source } from "../../src-engine/protocol/library.ts";

export type Layer = Exclude<Source, "builtin">;

/** Keys are spelled as in the file. An empty text is a field that is not set. */
export interface Form {
  name: string;
  description: string;
  mode: string;
  prompt: string;
  hidden: boolean;
  model: string;
  temperature: string;
  top_p: string;
  thinking: string;
  steps: string;
  /** Null for every tool. */
  tools: string[] | null;
  permission: Record<string, Partial<PermissionRule>>;
  color: string;
  species: string;
  accessory: string;
}

export const sourceLabels: Record<Source, string> = { builtin: "Built-in", user: "Home", project: "Project" };

/** Stands for the agent that is not saved yet, where a name is expected. */
export const NEW = "";

/** Unsaved changes by agent, kept while the user looks at something else. */
export const useDrafts = create<Record<string, Partial<Form> | undefined>>(() => ({}));

export function draftKey(projectId: string | undefined, name: string): string {
  return `${projectId}/${name}`;
}

export function formOf(agent: Partial<Agent> = {}): Form {
  return {
    name: agent.name ?? "",
    description: agent.description ?? "",
    mode: agent.mode ?? "subagent",
    prompt: agent.prompt ?? "",
    hidden: agent.hidden ?? false,
    model: agent.model ?? "",
    temperature: String(agent.temperature ?? ""),
    top_p: String(agent.topP ?? ""),
    thinking: agent.thinking ?? "",
    steps: String(agent.steps ?? ""),
    tools: agent.tools ?? null,
    permission: agent.permission ?? {},
    color: agent.color ?? "",
    species: agent.species ?? "",
    accessory: agent.accessory ?? "",
  };
}

export function changesIn(form: Form, base: Form): Partial<Form> {
  const differs = ([key, value]: [string, unknown]): boolean =>
    JSON.stringify(value) !== JSON.stringify(base[key as keyof Form]);
  return Object.fromEntries(Object.entries(form).filter(differs));
}

const NUMBERS = new Set(["temperature", "top_p", "steps"]);

/** What differs in each tool's rule, with null for a part that was emptied. A rule that hides a lower layer's goes whole. */
function rulesPatch(rules: Form["permission"], before: Form["permission"], overBase: boolean): object {
  const changed = Object.entries(rules).flatMap(([tool, rule]) => {
    const parts = (["default", "allow", "deny"] as const).map((part) => {
      const [now, then] = [rule[part], before[tool]?.[part]].map((value) => (value?.length ? value : null));
      return { part, now, differs: JSON.stringify(now) !== JSON.stringify(then) };
    });
    const sent = parts.filter(({ now, differs }) => differs || (overBase && now));
    return parts.some(({ differs }) => differs)
      ? [[tool, Object.fromEntries(sent.map(({ part, now }) => [part, now]))]]
      : [];
  });
  return Object.fromEntries(changed);
}

/** `overBase`: a lower layer defines the agent too, and would show through a field that was merely removed. */
export function fieldsOf(
  { name: _, ...changes }: Partial<Form>,
  base: Form,
  overBase: boolean,
): Record<string, unknown> {
  const fields: Record<string, unknown> = {};
  for (const [key, value] of Object.entries(changes)) {
    const text = typeof value === "string" ? value.trim() : undefined;
    // What is no number goes as text, for the engine to refuse.
    if (text && NUMBERS.has(key)) fields[key] = Number.isFinite(Number(text)) ? Number(text) : text;
    else fields[key] = text === "" ? null : (text ?? value);
  }
  if (changes.permission) fields["permission"] = rulesPatch(changes.permission, base.permission, overBase);
  if (overBase && fields["tools"] === null) fields["tools"] = ["*"];
  if (overBase && fields["model"] === null) fields["model"] = "inherit";
  return fields;
}
