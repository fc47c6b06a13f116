// What a project's files may do before the user trusts them, and the record of what the user has trusted.
import { hash } from "node:crypto";
import { join, relative } from "node:path";
import { BarnError } from "../protocol/errors.ts";
import { modes, type Mode } from "../protocol/chat.ts";
import type { PermissionRule } from "../protocol/library.ts";
import { MASK, type TrustRequest } from "../protocol/methods/config.ts";
import type { Home } from "../support/home.ts";
import { followLinks, isInside, slashed } from "../support/paths.ts";
import { updateFile } from "../support/update-file.ts";
import { isSecretFile } from "./secret-files.ts";
import type { AgentFields, Settings } from "./settings.ts";
import { isValues, mapValues, maskSecrets, valueAt, type Values } from "./values.ts";

type Rules = Record<string, PermissionRule>;

export function requestId(key: readonly string[], value: unknown): string {
  return hash("sha256", JSON.stringify([key, value])).slice(0, 32);
}

export function trustPath(home: Home): string {
  return join(home.dir, "trust.json");
}

/** The ids of the granted requests, by project folder. */
export function parseTrust(home: Home, text: string | null): Record<string, string[]> {
  try {
    return text?.trim() ? (JSON.parse(text) as Record<string, string[]>) : {};
  } catch {
    throw new BarnError("config", `${trustPath(home)} is damaged. Delete it, then trust your projects again.`);
  }
}

export function updateTrust(home: Home, directory: string, change: (ids: string[]) => string[]): Promise<void> {
  return updateFile(trustPath(home), (text) => {
    const all = parseTrust(home, text);
    return `${JSON.stringify({ ...all, [directory]: [...new Set(change(all[directory] ?? []))] }, null, 2)}\n`;
  });
}

/** Lets through what restricts or is trusted, and keeps a list of all that was asked. */
export class Gate {
  readonly requests: TrustRequest[] = [];
  readonly #directory: string;
  readonly #isTrusted: (id: string) => boolean;

  constructor(directory: string, isTrusted: (id: string) => boolean) {
    this.#directory = directory;
    this.#isTrusted = isTrusted;
  }

  admits(file: string, key: string[], value: unknown): boolean {
    const id = requestId(key, value);
    const trusted = this.#isTrusted(id);
    // A server's variables can change what it runs, so the user must see them. Only a provider's key is hidden.
    const text = `${key.join(".")}: ${JSON.stringify(key[0] === "provider" ? maskSecrets(value, key, MASK) : value)}`;
    if (!this.requests.some((request) => request.id === id)) {
      this.requests.push({ id, file: slashed(relative(this.#directory, file)), key, text, trusted });
    }
    return trusted;
  }

  /** Whether a file that the project names or links to may go into a prompt. */
  admitsFile(path: string, namedIn = path): boolean {
    const real = followLinks(path);
    return (isInside(this.#directory, real) && !isSecretFile(real)) || this.admits(namedIn, ["read"], real);
  }

  #rules(file: string, key: string[], rules: Rules, below: Rules[]): Rules {
    const denied = below.some((lower) => Object.values(lower).some((rule) => rule.default === "deny"));
    return mapValues(rules, (rule, tool) => {
      const allow = rule.allow.filter((pattern) => this.admits(file, [...key, tool, "allow"], pattern));
      // Rules can name tools by pattern, and `write` stands in for `edit`, so any denial below could be the one lifted.
      const loosens = rule.default === "allow" || (rule.default === "ask" && denied);
      const kept = !loosens || this.admits(file, [...key, tool, "default"], rule.default);
      return { ...(kept && rule.default && { default: rule.default }), allow, deny: rule.deny };
    });
  }

  agent(file: string, name: string, { model, permission, ...fields }: AgentFields, below: Rules[]): AgentFields {
    return {
      ...fields,
      ...(model !== undefined && (!model || this.admits(file, ["agent", name, "model"], model)) && { model }),
      ...(permission && { permission: this.#rules(file, ["agent", name, "permission"], permission, below) }),
    };
  }

  /** A project's config, less what it may not set yet. Its `agent` and `instructions` are checked where they are used. */
  config(file: string, values: Values, user: Settings): Values {
    const admit = (value: unknown, key: string[]): unknown => {
      const dotted = key.join(".");
      if (dotted === "desktop") return undefined;
      if (FREE_KEYS.has(dotted)) return value;
      if (dotted === "permission") return this.#rules(file, key, value as Rules, [user.permission]);
      if (key.length === 1 && isValues(value)) return admitEach(value, key);
      if (Array.isArray(value)) {
        // An empty list would drop the user's own, such as their checks.
        if (value.length === 0) return String(valueAt(user, key)) && this.admits(file, key, value) ? value : undefined;
        const items = value.filter((item) => onlyBlocks(item) || this.admits(file, key, item));
        return items.length > 0 ? items : undefined;
      }
      return restricts(dotted, value, valueAt(user, key)) || this.admits(file, key, value) ? value : undefined;
    };
    const admitEach = (group: Values, key: string[]): Values => {
      const entries = Object.entries(group).map(([name, value]) => [name, admit(value, [...key, name])] as const);
      return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
    };
    return admitEach(values, []);
  }
}

/** Every other key needs trust, unless it only restricts. */
const FREE_KEYS = new Set(["protected", "instructions", "agent", "theme", "crew_style"]);

function onlyBlocks(hook: unknown): boolean {
  return valueAt(hook, ["action"]) === "deny" && valueAt(hook, ["command"]) === undefined;
}

function restricts(key: string, value: unknown, current: unknown): boolean {
  if (value === current) return !/^(small_)?model$/.test(key);
  if (key === "mode") return modes.indexOf(value as Mode) < modes.indexOf(current as Mode);
  if (key === "sandbox.enabled" || key === "sandbox.required") return value === true;
  if (key === "sandbox.allow_network" || key.startsWith("tools.")) return value === false;
  if (key === "web.search") return value === "off";
  return /^(goal|routine)\./.test(key) && Number(value) < Number(current);
}
