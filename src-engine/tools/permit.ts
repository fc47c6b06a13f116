// Gets a call its permission: from the policy, and from the user where the policy asks.
import type { Configs } from "../config/configs.ts";
import type { Grant, Objection } from "../permissions/policy.ts";
import { messageOf } from "../protocol/errors.ts";
import type { AuditEntry } from "../protocol/methods/tools.ts";
import type { Call, Clearance, Request } from "./builtin.ts";
import { hooksFor } from "./hooks.ts";
import type { ToolContext } from "./tool.ts";

export interface Decision {
  decision: AuditEntry["decision"];
  reason: string;
  /** Null when the call may not run. */
  clearance: Clearance | null;
  /** The objections that the user has waived. */
  waived: string[];
}

const PLAIN: Clearance = { readOnly: true, sandboxed: false, opens: [] };
const same = (a: Grant, b: Grant): boolean => a.tool === b.tool && a.pattern === b.pattern && a.guarded === b.guarded;
const refusal = (decision: Decision["decision"], reason: string): Decision => ({
  decision,
  reason,
  clearance: null,
  waived: [],
});

/** What the model is told of a call that may not run. */
export function refusalText({ decision, reason }: Decision): string {
  if (decision === "denied") return `Refused: ${reason.replace(/\.$/, "")}. Do not try to get around this.`;
  if (decision === "rejected")
    return `The user rejected this${reason ? `, and said: ${reason}` : ". Do not retry it."}`;
  return `Refused: this needs the user's permission (${reason}), and nobody answered. Go on with what you may do.`;
}

/** Whether a command is to be confined, or else why it may not run at all. */
export async function confinement({ context, shell }: Call): Promise<boolean | Objection> {
  const { enabled, required } = context.setup.settings.sandbox;
  if (context.mode() !== "auto" || !enabled) return false;
  const problem = await shell.sandbox.problem();
  return problem === null || (required && { verdict: "deny", reason: `Full-auto needs a sandbox, and ${problem}` });
}

function objectionTo({ tool, subject, access }: Request, call: Call): Objection | undefined {
  const policy = call.policy();
  switch (access?.kind) {
    case "read":
    case "list":
      return policy.read(tool, call.locate(access.path), access.kind);
    case "page":
      return policy.page(access.url, access.isPrivate, access.settled);
    case "search":
      return policy.search(subject);
    case "mcp":
      return policy.mcp(tool, subject, access.server);
    case "memory":
      return (access.changes ? policy.ceiling("this changes a note") : undefined) ?? policy.use(tool, subject);
    default:
      return policy.use(tool, subject);
  }
}

async function review(request: Request, call: Call): Promise<{ objections: Objection[]; clearance: Clearance }> {
  const { tool, access } = request;
  const { workspace } = call.context;
  const hook = hooksFor("pre_tool", request, call).find(({ action }) => action?.toLowerCase() === "deny");
  if (hook) return { objections: [{ verdict: "deny", reason: hook.message ?? "a hook blocks it" }], clearance: PLAIN };
  if (access?.kind === "command") {
    const [{ reviewLine }, confined] = await Promise.all([import("../permissions/shell/review.ts"), confinement(call)]);
    const sandboxed = confined === true && !access.unsandboxed;
    const { objections, ...rest } = await reviewLine(call.policy(), workspace.translate(access.line), sandboxed);
    if (typeof confined === "object") objections.push(confined);
    if (confined === true && access.unsandboxed)
      objections.push({ verdict: "ask", reason: "it would run outside the sandbox" });
    return { objections, clearance: { ...rest, sandboxed } };
  }
  if (access?.kind === "write") {
    const place = call.locate(access.path);
    const objection = call.policy().write(tool === "write" ? "write" : "edit", place);
    return { objections: objection ? [objection] : [], clearance: { ...PLAIN, readOnly: !place.inside } };
  }
  const objection = objectionTo(request, call);
  return { objections: objection ? [objection] : [], clearance: PLAIN };
}

function titleOf({ tool, subject, access }: Request, call: Call): string {
  if (access?.kind === "command") return "Run a command";
  if (access?.kind === "page") return `Fetch ${access.url.href}`;
  if (access?.kind === "search") return `Search the web for ${subject}`;
  if (access?.kind === "mcp") return `Call ${access.tool} on ${access.server}`;
  return `${tool.charAt(0).toUpperCase()}${tool.slice(1)} ${access && "path" in access ? call.locate(access.path).name : subject}`;
}

export class Permits {
  readonly #configs: Configs;
  /** By the top session of each tree. */
  readonly #grants = new Map<string, Grant[]>();

  constructor(configs: Configs) {
    this.#configs = configs;
  }

  grants(rootId: string): readonly Grant[] {
    return this.#grants.get(rootId) ?? [];
  }

  forget(rootId: string): void {
    this.#grants.delete(rootId);
  }

  /** After an answer it looks again, since the mode or the files may have changed while the question was open. */
  async decide(request: Request, call: Call, earlier?: Decision): Promise<Decision> {
    const { context } = call;
    const { objections, clearance } = await review(request, call);
    const denial = objections.find(({ verdict }) => verdict === "deny");
    if (denial) return refusal("denied", denial.reason);
    const open = objections.filter(({ reason }) => !earlier?.waived.includes(reason));
    if (open.length === 0) return { decision: "allowed", reason: "", waived: [], ...earlier, clearance };

    if (context.typed) return { decision: "approved", reason: "the user typed it", waived: [], clearance };

    const reasons = [...new Set(open.map(({ reason }) => reason))];
    const reason = reasons.slice(0, 5).join("; ") + (reasons.length > 5 ? `; and ${reasons.length - 5} more` : "");
    const offered = open.flatMap(({ grant }) => grant ?? []);
    const grants =
      offered.length < open.length
        ? []
        : offered.filter((grant, at) => offered.findIndex((other) => same(grant, other)) === at);
    const isSettled = ({ grant, routine }: Objection): boolean =>
      Boolean(routine && context.mode() === "auto") ||
      this.grants(context.rootId).some((given) => grant && same(grant, given));
    const { access } = request;
    const answer = await context.ask(
      {
        kind: "permission",
        tool: request.tool,
        title: titleOf(request, call),
        reason: `${reason.replace(/^(it|the|part)\b/, (word) => word.charAt(0).toUpperCase() + word.slice(1))}.`,
        ...(access?.kind === "command" && { command: access.line }),
        ...(access?.kind === "mcp" && { command: `${access.tool} ${request.subject}` }),
        ...(access?.kind === "write" && context.attended && { diff: access.preview() }),
        rules: grants.map(({ tool, pattern }) => `${tool}: ${pattern}`),
      },
      () => !open.every(isSettled),
    );
    if (answer?.kind === "reject") return refusal("rejected", answer.comment?.trim() ?? "");
    if (answer?.kind !== "allow") return refusal("unanswered", reason);
    if (answer.scope !== "once") this.#grants.set(context.rootId, [...this.grants(context.rootId), ...grants]);
    const unsaved =
      answer.scope === "always"
        ? await this.#save(grants, context).then(
            () => "",
            (error: unknown) => `; not saved: ${messageOf(error)}`,
          )
        : "";
    const waived = [...(earlier?.waived ?? []), ...reasons];
    return this.decide(request, call, {
      decision: "approved",
      reason: `${reason} (${answer.scope}${unsaved})`,
      clearance,
      waived,
    });
  }

  async #save(grants: Grant[], { setup, agent }: ToolContext): Promise<void> {
    for (const { tool, pattern, guarded } of grants) {
      // An agent's own default replaces the config's allow list, so the rule has to join the agent's.
      const owner = !guarded && agent.permission[tool]?.default ? ["agent", agent.name] : [];
      await this.#configs.append(guarded ? null : setup.directory, [...owner, "permission", tool, "allow"], pattern);
    }
  }
}
