// What users define in files: agents, commands and skills.

export type Source = "builtin" | "user" | "project";
export type Verdict = "allow" | "ask" | "deny";

export const thinkingLevels = ["off", "low", "medium", "high"] as const;
export type Thinking = (typeof thinkingLevels)[number];

export interface PermissionRule {
  default?: Verdict;
  allow: string[];
  deny: string[];
}

/** What an agent's file says of its sprite. The stage picks the rest from the agent's name. */
export interface Look {
  color?: string;
  species?: string;
  accessory?: string;
}

export interface Agent extends Look {
  name: string;
  description: string;
  mode: "primary" | "subagent" | "all";
  prompt: string;
  hidden: boolean;
  model?: string;
  temperature?: number;
  topP?: number;
  thinking?: Thinking;
  steps?: number;
  /** The tools that it may use, with `mcp` for every MCP tool. Absent: all. */
  tools?: string[];
  permission: Record<string, PermissionRule>;
  /** Each layer that defines it, lowest first. A built-in has no path. */
  origins: { source: Source; path: string | null }[];
}

export interface Command {
  name: string;
  description: string;
  source: Source;
  template: string;
  agent?: string;
  model?: string;
}

export interface Skill {
  name: string;
  description: string;
  source: Source;
  /** Its Markdown file. */
  path: string;
}

/** What a project offers, and what is wrong with its files. */
export interface Library {
  agents: Agent[];
  commands: Command[];
  skills: Skill[];
  /** Broken files, keys that nothing acts on, and what is ignored for want of trust. */
  warnings: string[];
}

export const themes = ["system", "dark", "light"] as const;
export const crewStyles = ["farm", "critters", "anime", "dogs", "cats"] as const;
