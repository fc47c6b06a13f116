// Decides what stands in the way of a call, from the mode, the rules and the guarded places. It asks nobody.
import { isAbsolute, join, relative } from "node:path";
import { isSecretFile } from "../config/secret-files.ts";
import { modeLabels, type Mode } from "../protocol/chat.ts";
import type { Agent, PermissionRule } from "../protocol/library.ts";
import { expandTilde, isInside, slashed } from "../support/paths.ts";
import { isPrivateHost, matchesUrl } from "./addresses.ts";
import { credentialFiles, guardOn, isExempt, referenceFolders, type Grounds, type Place } from "./places.ts";
import { protectedBy } from "./protected.ts";
import { exactly, matches, matchesCommand, mightMatch, ruleFor, UNKNOWN } from "./rules.ts";
import type { ShellCommand } from "./shell/analyse.ts";

/** A pattern for a tool's allow list. */
export interface Grant {
  tool: string;
  pattern: string;
  /** It opens a guarded place, so it belongs in the user's own config. */
  guarded: boolean;
}

export interface Objection {
  verdict: "ask" | "deny";
  reason: string;
  /** What would settle it for good. */
  grant?: Grant;
  /** Full-auto would not ask. */
  routine?: boolean;
}

export interface Situation extends Grounds {
  mode: Mode;
  agent: Agent;
  /** What the user has allowed for this session. */
  grants: readonly Grant[];
}

const deny = (reason: string): Objection => ({ verdict: "deny", reason });

export class Policy {
  readonly at: Situation;
  readonly #rules = new Map<string, PermissionRule>();

  constructor(situation: Situation) {
    this.at = situation;
  }

  /** Safe and Plan are ceilings that no rule lifts. */
  ceiling(what: string): Objection | undefined {
    const { mode } = this.at;
    return mode === "safe" || mode === "plan"
      ? deny(`${modeLabels[mode]} mode changes nothing, and ${what}`)
      : undefined;
  }

  #rule(tool: string): PermissionRule {
    const rule = this.#rules.get(tool) ?? ruleFor(tool, this.at.setup.settings.permission, this.at.agent.permission);
    this.#rules.set(tool, rule);
    return rule;
  }

  #granted(tool: string, guarded = false): string[] {
    return this.at.grants
      .filter((grant) => grant.tool === tool && (grant.guarded || !guarded))
      .map(({ pattern }) => pattern);
  }

  #byDefault(tool: string, fallback: "allow" | "ask", ask: Omit<Objection, "verdict">): Objection | undefined {
    const verdict = this.#rule(tool).default ?? fallback;
    if (verdict === "deny") return deny(`the rules deny ${tool}`);
    return verdict === "ask" && this.at.mode !== "auto" ? { verdict, ...ask, routine: true } : undefined;
  }

  /** A tool that touches no file and runs no command. */
  use(tool: string, subject: string, asksBecause?: string): Objection | undefined {
    const rule = this.#rule(tool);
    const denial = rule.deny.find((pattern) => matches(pattern, subject));
    if (denial) return deny(`the ${tool} rule "${denial}" denies it`);
    if ([...rule.allow, ...this.#granted(tool)].some((pattern) => matches(pattern, subject))) return undefined;
    // The same search or arguments seldom come twice, so those grants are for the whole tool.
    const grant = { tool, pattern: asksBecause ? "*" : exactly(subject), guarded: false };
    return this.#byDefault(tool, asksBecause ? "ask" : "allow", {
      reason: asksBecause ?? `the rules ask before ${tool}`,
      grant,
    });
  }

  /** What a server does with a call cannot be known, whatever it says of itself. */
  mcp(tool: string, subject: string, server: string): Objection | undefined {
    return this.ceiling("an MCP tool might") ?? this.use(tool, subject, `it calls the MCP server ${server}`);
  }

  #offline(): Objection | undefined {
    const { mode, setup } = this.at;
    if (mode === "safe") return deny("Safe mode does not use the web");
    const isCut = mode === "auto" && !setup.settings.sandbox.allow_network;
    return isCut ? deny("sandbox.allow_network is off, so Full-auto does not use the web") : undefined;
  }

  search(query: string): Objection | undefined {
    return this.#offline() ?? this.use("websearch", query, "it sends these words to a search service");
  }

  /** `settled`: this call has permission for the host already, so only a denial counts. */
  page(url: URL, isPrivate = isPrivateHost(url.hostname), settled = false): Objection | undefined {
    const tool = "webfetch";
    const rule = this.#rule(tool);
    const covers = (pattern: string): boolean => matchesUrl(pattern, url);
    const denial = rule.deny.find((pattern) => covers(pattern) || matches(pattern, url.href));
    const grant = { tool, pattern: `${exactly(url.origin)}/*`, guarded: isPrivate };
    const byRule = [...rule.allow, ...this.#granted(tool)].some(covers)
      ? undefined
      : this.#byDefault(tool, "ask", { reason: `it contacts ${url.host}`, grant });
    const stop = this.#offline() ?? (denial ? deny(`the ${tool} rule "${denial}" denies it`) : byRule);
    if (stop?.verdict === "deny") return stop;
    if (settled) return undefined;
    if (!isPrivate) return byRule;
    // A pattern for every host does not name this one.
    const own = ruleFor(tool, this.at.setup.ownPermission).allow.filter((each) =>
      /^(?!(.*:\/\/)?\*+(\/|$))/.test(each),
    );
    if ([...own, ...this.#granted(tool, true)].some(covers)) return undefined;
    return { verdict: "ask", reason: `${url.host} is on this machine or a private network`, grant };
  }

  /** A relative pattern reaches outside the project only if it starts with `..`. */
  #covers(pattern: string, name: string): boolean {
    const { home, origin } = this.at;
    const glob = slashed(expandTilde(pattern, home.userDir))
      .replace(/^\.\//, "")
      .replace(/(?<=.)\/$/, "/*");
    if (isAbsolute(glob)) return matches(glob, isAbsolute(name) ? name : slashed(join(origin, name)));
    if (isAbsolute(name)) return glob.startsWith("../") && matches(glob, slashed(relative(origin, name)));
    return matches(glob, name) || matches(glob.replaceAll("**/", ""), name);
  }

  /** A deny pattern is read widely: in any case, at any depth for a bare name, and with all that is under a folder. */
  #denial(tool: string, { names }: Place): Objection | undefined {
    const denial = this.#rule(tool).deny.find((pattern) =>
      names.some((name) => {
        const [glob, path] = [pattern.toLowerCase().replace(/^\.\/|\/$/g, ""), name.toLowerCase()];
        const forms = [glob, glob.replaceAll("**/", ""), ...(glob.includes("/") ? [] : [`*/${glob}`])];
        return this.#covers(pattern, name) || forms.some((form) => matches(form, path) || matches(`${form}/*`, path));
      }),
    );
    return denial ? deny(`the ${tool} rule "${denial}" denies ${names[0]}`) : undefined;
  }

  #guard(tool: string, place: Place, kind: "read" | "list" | "write"): Objection | undefined {
    const reason = guardOn(this.at, place, kind);
    if (!reason) return undefined;
    // The user's config serves every project, so the rule names the whole path.
    const path = place.inside ? slashed(join(this.at.origin, place.name)) : place.name;
    const grant = { tool: kind === "write" ? tool : "read", pattern: exactly(path), guarded: true };
    // A bare `*` says "do not ask about edits". It does not name this path.
    const own = ruleFor(tool, this.at.setup.ownPermission).allow.filter((pattern) => /[^*/]/.test(pattern));
    const opened = [...own, ...this.#granted(grant.tool, true)].some((pattern) => this.#covers(pattern, place.name));
    return opened ? undefined : { verdict: "ask", reason, grant };
  }

  #byRule(tool: string, place: Place, kind: "read" | "list" | "write"): Objection | undefined {
    const allow = [...this.#rule(tool).allow, ...this.#granted(kind === "write" ? tool : "read")];
    if (allow.some((pattern) => this.#covers(pattern, place.name))) return undefined;
    const grant = { tool: kind === "write" ? tool : "read", pattern: exactly(place.name), guarded: false };
    if (kind !== "write") return this.#byDefault(tool, "allow", { reason: `the rules ask before ${tool}`, grant });
    return this.#byDefault(tool, "ask", { reason: `it changes ${place.name}`, grant });
  }

  read(tool: string, place: Place, kind: "read" | "list" = "read"): Objection | undefined {
    if (isExempt(this.at, place)) return undefined;
    const holdsKeys = credentialFiles(this.at).includes(place.real) || /^\/proc\/.*\/environ$/.test(place.real);
    if (kind === "read" && holdsKeys) return deny(`${place.name} holds keys`);
    const byRule = this.#denial(tool, place) ?? this.#byRule(tool, place, kind);
    return byRule?.verdict === "deny" ? byRule : (this.#guard(tool, place, kind) ?? byRule);
  }

  /** Whether a search that was allowed in a folder must still leave out this file. */
  withholds(tool: string, place: Place): boolean {
    if (credentialFiles(this.at).includes(place.real) || this.#denial(tool, place)) return true;
    return isSecretFile(place.name) && this.#guard(tool, place, "read") !== undefined;
  }

  /** `incidental`: a command names the file, and it is the command that needs permission. */
  write(tool: "edit" | "write", place: Place, incidental = false): Objection | undefined {
    if (isExempt(this.at, place))
      return place.real.startsWith("/dev/") ? undefined : this.ceiling(`this writes ${place.name}`);
    const { setup, origin, root } = this.at;
    const glob = place.names
      .map((name) => !isAbsolute(name) && protectedBy(setup.settings.protected, name))
      .find(Boolean);
    if (glob) return deny(`${place.name} is protected by "${glob}"`);
    if (
      referenceFolders(this.at).some((folder) => isInside(folder, place.inside ? join(origin, place.name) : place.real))
    )
      return deny(`${place.name} is among the reference docs, which are read-only`);
    if (!place.inside && root !== origin && isInside(origin, place.real)) {
      return deny(`${place.names.at(-1)} is shared with the user's own folder, which a subagent cannot change`);
    }
    // A file that is written whole is edited too, so the edit rule's patterns and the session's grants for it count.
    const ruled = tool === "write" && !this.#hasOwnRule("write") ? "edit" : tool;
    const stop = this.ceiling(`this writes ${place.name}`) ?? this.#denial(ruled, place);
    const byRule = stop ?? (incidental ? undefined : this.#byRule(ruled, place, "write"));
    return byRule?.verdict === "deny" ? byRule : (this.#guard(ruled, place, "write") ?? byRule);
  }

  #hasOwnRule(tool: string): boolean {
    return Object.hasOwn(this.at.setup.settings.permission, tool) || Object.hasOwn(this.at.agent.permission, tool);
  }

  /** `prefix` is the start of the command, where it is safe to allow with any arguments. */
  command({ text, spellings, harmless }: ShellCommand, prefix?: string): Objection | undefined {
    const rule = this.#rule("bash");
    const denial = rule.deny.find((pattern) => spellings.some((spelling) => matchesCommand(pattern, spelling)));
    if (denial) return deny(`the bash rule "${denial}" denies it`);
    const shown = text === null ? "part of it cannot be analysed" : `\`${brief(text)}\` is not known to be read-only`;
    const ceiling = harmless ? undefined : this.ceiling(shown);
    if (ceiling) return ceiling;
    const allowed =
      text !== null && [...rule.allow, ...this.#granted("bash")].some((pattern) => matchesCommand(pattern, text));
    const exact = text === null || /[\0\n]/.test(text) ? undefined : exactly(text);
    const pattern = prefix ? `${exactly(prefix)} *` : exact;
    const ask = { reason: shown, ...(pattern && { grant: { tool: "bash", pattern, guarded: false } }) };
    const byDefault = allowed ? undefined : this.#byDefault("bash", "ask", ask);
    if (byDefault?.verdict === "deny") return byDefault;
    const risk = rule.deny.find((each) => spellings.some((spelling) => mightMatch(each, spelling)));
    if (risk)
      return { verdict: "ask", reason: `it cannot be known beforehand, and the bash rule "${risk}" might deny it` };
    return harmless ? undefined : byDefault;
  }

  /** A deny pattern such as `curl * | sh` is about a whole line. */
  line(line: string): Objection | undefined {
    const text = line.trim().replace(/\s+/g, " ");
    const denial = this.#rule("bash").deny.find((pattern) => /[|;&<>]/.test(pattern) && matches(`*${pattern}`, text));
    return denial ? deny(`the bash rule "${denial}" denies it`) : undefined;
  }
}

function brief(text: string): string {
  const shown = text.replaceAll(UNKNOWN, "…").replace(/\s+/g, " ");
  return shown.length > 80 ? `${shown.slice(0, 80).toWellFormed()}…` : shown;
}
