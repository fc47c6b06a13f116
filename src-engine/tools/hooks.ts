// The user's hooks: blocks before a tool call, and commands before and after it.
import { readFile } from "node:fs/promises";
import type { Settings } from "../config/setup.ts";
import { matches } from "../permissions/rules.ts";
import type { Call, Request } from "./builtin.ts";

type When = keyof Settings["hooks"];

const TIMEOUT_SECONDS = 30;
const MAX_COMPLAINT = 8000;
const MAX_VARIABLE = 10_000;

const pathOf = ({ access }: Request): string | undefined => (access && "path" in access ? access.path : undefined);

export function hooksFor(when: When, request: Request, call: Call): Settings["hooks"][When] {
  const hooks = call.context.setup.settings.hooks[when].filter(({ tool }) =>
    tool.split("|").some((pattern) => matches(pattern.trim().toLowerCase(), request.tool.toLowerCase())),
  );
  if (hooks.length === 0) return hooks;
  const path = pathOf(request);
  const subjects = [request.subject, ...(path === undefined ? [] : call.locate(path).names)];
  return hooks.filter(({ match }) => subjects.some((subject) => matches(match, subject)));
}

/**
 * Runs the hooks' commands in order, and gives what the model should hear of them. What they change around a call that
 * `changes` files is recorded with it, for review and undo.
 */
export async function runHooks(
  when: When,
  request: Request,
  call: Call,
  { sandboxed, changes }: { sandboxed: boolean; changes: boolean },
): Promise<string[]> {
  const path = pathOf(request);
  const place = path === undefined ? undefined : call.locate(path);
  // In variables, so that a file's name stays text whatever it holds.
  const variables = {
    BARN_TOOL: request.tool,
    BARN_SUBJECT: request.subject.slice(0, MAX_VARIABLE).replaceAll("\0", ""),
    BARN_FILE: place?.real ?? "",
  };
  const written = when === "post_tool" && request.access?.kind === "write" ? place : undefined;
  const content = async (): Promise<Buffer | null> => (written ? readFile(written.real).catch(() => null) : null);
  const before = await content();
  const quiet = { ...call, context: { ...call.context, progress() {} } };
  const notes: string[] = [];
  for (const { command } of hooksFor(when, request, call)) {
    if (!command) continue;
    const clearance = { readOnly: false, sandboxed, opens: [], variables };
    const run = (): ReturnType<Call["shell"]["run"]> => call.shell.run(command, quiet, clearance, TIMEOUT_SECONDS);
    const { passed, output } = await (changes ? call.context.workspace.recordCommand(command, run) : run());
    if (!passed) notes.push(`[The user's hook \`${command}\` complains:]\n${output.slice(-MAX_COMPLAINT)}`);
  }
  if (before && !(await content())?.equals(before))
    notes.push(`[A hook changed ${written?.name}. Read it again before you edit it.]`);
  return notes;
}
