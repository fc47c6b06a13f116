// The system prompt. It is made once for each agent, model and tool set; what changes later is told at the end of the history.
import { hash } from "node:crypto";
import askMode from "../../assets/prompts/mode-ask.md?raw";
import autoMode from "../../assets/prompts/mode-auto.md?raw";
import planMode from "../../assets/prompts/mode-plan.md?raw";
import safeMode from "../../assets/prompts/mode-safe.md?raw";
import subagentPrompt from "../../assets/prompts/subagent.md?raw";
import { referencesOf } from "../config/references.ts";
import { modeLabels, type Mode } from "../protocol/chat.ts";
import type { Model, ToolSpec } from "../providers/types.ts";
import { Notes } from "../store/notes.ts";
import type { PreambleRow } from "../store/rows.ts";
import { tokensIn } from "./history.ts";
import type { Seat } from "./seat.ts";

const modePrompts: Record<Mode, string> = { safe: safeMode, plan: planMode, ask: askMode, auto: autoMode };

interface Fact {
  text: string;
  /** What the user is told when it changes. */
  news: string;
}

function factsOf(seat: Seat, hasTools: boolean): Record<string, Fact> {
  const { mode, workspace, run } = seat;
  const today = new Date().toDateString();
  const instructions = run.setup.instructions.map(
    ({ path, text }) => `<instructions from=${JSON.stringify(path)}>\n${text.trim()}\n</instructions>`,
  );
  const references = referencesOf(seat.services.home, run.setup).map(([name, folder]) => `- ${name}: ${folder}`);
  return {
    instructions: { text: instructions.join("\n\n"), news: "The project's instructions changed." },
    ...(hasTools && {
      mode: { text: modePrompts[mode].trim(), news: `The mode is now ${modeLabels[mode]}.` },
      references: {
        text: references.length > 0 ? `Reference docs, to grep and read:\n${references.join("\n")}` : "",
        news: "The reference docs changed.",
      },
      place: {
        text: `Project folder: ${workspace.origin} (${process.platform})`,
        news: `The working folder is now ${workspace.origin}.`,
      },
    }),
    date: { text: `Today: ${today}`, news: today },
  };
}

/** It is no fact: notes change as a session runs, and the session that changes them knows. */
async function memoryIndex({ services: { home, store }, run }: Seat, tools: readonly ToolSpec[]): Promise<string> {
  if (!tools.some(({ name }) => name === "memory")) return "";
  const index = await new Notes(home, store.projects.get(run.projectId).path).index();
  return index && `Notes from earlier chats, which may be out of date. Read one with the memory tool.\n${index}`;
}

const digest = (text: string): string => hash("sha1", text, "base64url");

export class Preamble {
  readonly #seat: Seat;
  readonly #tools: readonly ToolSpec[];
  readonly #basis: string;
  #row: PreambleRow | undefined;
  #mode: Mode | undefined;

  constructor(seat: Seat, tools: readonly ToolSpec[]) {
    this.#seat = seat;
    this.#tools = tools;
    this.#basis = digest(seat.agent.prompt + JSON.stringify(tools));
    this.#row = seat.services.store.preambles.find(seat.sessionId);
  }

  /** The prompt for the next request. Facts that have changed since it was made are added to the transcript. */
  async current(model: Model): Promise<PreambleRow> {
    const seat = this.#seat;
    const key = `${this.#basis} ${model.ref}`;
    // Within a run, only the mode can change.
    if (this.#row?.key === key && this.#mode === seat.mode) return this.#row;
    this.#mode = seat.mode;

    const { preambles, messages } = seat.services.store;
    const facts = Object.entries(factsOf(seat, this.#tools.length > 0));
    const digests = Object.fromEntries(facts.map(([name, { text }]) => [name, digest(text)]));
    if (this.#row?.key === key) {
      for (const [name, { text, news }] of facts) {
        if (this.#row.facts[name] !== digests[name])
          seat.note("info", news, `[Barnraiser] ${news} This replaces what you were told before.\n${text}`);
      }
      return (this.#row = preambles.update(seat.sessionId, { facts: digests }));
    }

    const sections = [
      seat.agent.prompt,
      seat.isLead ? "" : subagentPrompt,
      ...facts.map(([, { text }]) => text),
      await memoryIndex(seat, this.#tools),
    ];
    const text = sections
      .map((section) => section.trim())
      .filter(Boolean)
      .join("\n\n");
    preambles.delete(seat.sessionId);
    return (this.#row = preambles.insert({
      id: seat.sessionId,
      key,
      text,
      toolTokens: tokensIn(JSON.stringify(this.#tools)),
      since: messages.total(seat.sessionId),
      facts: digests,
    }));
  }
}

/** After a rewind or a compaction the model may have lost a fact that was told in the history, so the prompt is made anew. */
export function forgetPreamble(seat: Pick<Seat, "services" | "sessionId">): void {
  seat.services.store.preambles.delete(seat.sessionId);
}
