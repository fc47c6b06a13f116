// The terminal chat: joins the keys, the conversation and the screen.
import type { Key } from "node:readline";
import type { Mode } from "../../src-engine/protocol/chat.ts";
import { BarnError, messageOf } from "../../src-engine/protocol/errors.ts";
import type { Library } from "../../src-engine/protocol/library.ts";
import type { Question } from "../../src-engine/protocol/questions.ts";
import { oneLine, paint, printable } from "../output.ts";
import { answerFrom, choicesOf, questionLines } from "../questions.ts";
import { meantName } from "../typo.ts";
import { allCommands, chatCommands } from "./commands.ts";
import { completionsFor } from "./completions.ts";
import { Composer } from "./composer.ts";
import type { Conversation } from "./conversation.ts";
import { chordOf, draftOf, insert, layOut } from "./editor.ts";
import { fitsMenu, menuLines, SPIN_MS, spinnerLine, statusLine, todoLines, workerLines } from "./live.ts";
import { columns, rows, Screen, type Frame } from "./screen.ts";

const FRAME_MS = 16;
const MENU_ROWS = 8;

/** What applies where the chat has chosen nothing. */
export interface Defaults {
  model: string;
  mode: Mode;
  agents: Library["agents"];
}

export class Chat {
  readonly #chat: Conversation;
  readonly #defaults: Defaults;
  readonly #composer: Composer;
  readonly #screen: Screen;
  readonly #ended = Promise.withResolvers<void>();
  #timer: NodeJS.Timeout | undefined;
  #drawAt = Infinity;
  /** Commands and prompts go one at a time, and nothing is drawn while one may be printing. */
  #queue = Promise.resolve();
  #printing = false;
  /** The question whose details have been printed, and the answer that is highlighted. */
  #asked: { question: Question; picked: number } | undefined;

  constructor(chat: Conversation, defaults: Defaults, history: string[]) {
    this.#chat = chat;
    this.#defaults = defaults;
    const changed = (): void => this.#schedule(FRAME_MS);
    const complete = async (draft: Composer["draft"]) => (this.#asked ? [] : completionsFor(chat, draft));
    this.#composer = new Composer({ complete, changed, submit: (text) => this.#submit(text) }, history);
    this.#screen = new Screen({
      key: (text, key) => {
        this.#key(text, key);
        this.#schedule(0);
      },
      paste: (text) => {
        this.#composer.set(insert(this.#composer.draft, text), false);
        changed();
      },
      resize: changed,
    });
  }

  /** Resolves when the user leaves, with the terminal as it was found. */
  async run(): Promise<void> {
    using _ = this.#screen;
    const unsubscribe = this.#chat.engine.subscribe((event) => {
      this.#chat.hear(event);
      this.#schedule(FRAME_MS);
    });
    this.#draw();
    await this.#ended.promise;
    unsubscribe();
    this.#draw();
    this.#printing = true;
    clearTimeout(this.#timer);
  }

  end(): void {
    this.#ended.resolve();
  }

  #schedule(ms: number): void {
    if (performance.now() + ms >= this.#drawAt) return;
    clearTimeout(this.#timer);
    this.#drawAt = performance.now() + ms;
    this.#timer = setTimeout(() => this.#draw(), ms);
  }

  get #choices(): { agent: string; model: string; mode: Mode } {
    const { agent = "build", model, mode = this.#defaults.mode } = this.#chat.choices;
    return {
      agent,
      mode,
      model: model ?? this.#defaults.agents.find(({ name }) => name === agent)?.model ?? this.#defaults.model,
    };
  }

  #attempt(work: Promise<unknown>): Promise<void> {
    return work.then(
      () => this.#schedule(0),
      (error: unknown) => {
        this.#chat.feed.say(messageOf(error), "red");
        this.#schedule(0);
      },
    );
  }

  #key(text: string | undefined, key: Key): void {
    const chord = chordOf(key);
    const isEmpty = this.#composer.draft.text === "";
    if (chord === "ctrl+c" || (chord === "ctrl+d" && isEmpty))
      return void this.#attempt(this.#chat.stop()).then(() => this.end());
    if (chord === "ctrl+z" && process.platform !== "win32") return this.#screen.suspend();
    const count = this.#asked ? choicesOf(this.#asked.question).length : 0;
    if (this.#asked && count > 0 && isEmpty && (chord === "up" || chord === "down")) {
      this.#asked.picked = (this.#asked.picked + (chord === "up" ? count - 1 : 1)) % count;
    } else if (this.#composer.key(text, key)) return;
    else if (chord === "escape") void this.#attempt(this.#chat.stop());
    else if (chord === "tab")
      void this.#attempt(this.#chat.choose({ mode: this.#choices.mode === "ask" ? "auto" : "ask" }));
  }

  #submit(text: string): void {
    const [, name = "", argument = ""] = /^\/(\w+)(?:\s+(.*))?$/s.exec(text.trim()) ?? [];
    const isOurs = Object.hasOwn(chatCommands, name.toLowerCase());
    if (this.#asked && !isOurs) {
      const { question, picked } = this.#asked;
      const answer = text.trim() ? answerFrom(question, text) : choicesOf(question)[picked]?.answer;
      if (answer) void this.#attempt(this.#chat.engine.call("question.answer", { questionId: question.id, answer }));
    } else if (text.trim()) {
      this.#queue = this.#queue.then(() =>
        this.#attempt(this.#perform(text, isOurs ? name.toLowerCase() : "", argument.trim())),
      );
    }
  }

  async #perform(text: string, name: string, argument: string): Promise<void> {
    const command = chatCommands[name];
    if (name === "exit") return this.#chat.stop().finally(() => this.end());
    if (!command?.run) {
      return this.#send(text).catch((error: unknown) => {
        // A prompt that was turned down is not lost.
        if (this.#composer.draft.text === "") this.#composer.set(draftOf(text), false);
        throw error;
      });
    }
    if (!argument && command.argument && !command.argument.startsWith("["))
      throw new BarnError("usage", `Type it as: /${name} ${command.argument}`);
    this.#chat.feed.prompt(text);
    this.#draw();
    this.#printing = true;
    this.#screen.clear();
    try {
      await command.run(this.#chat, argument);
    } finally {
      this.#printing = false;
    }
  }

  /** The engine does not know the terminal's own commands, so it cannot suggest them. */
  async #send(text: string): Promise<void> {
    const word = /^\/(\w+)(\s|$)/.exec(text.trim())?.[1]?.toLowerCase();
    if (word) {
      const names = Object.keys(await allCommands(this.#chat)).map((name) => name.toLowerCase());
      const meant = meantName(word, names);
      const next = meant ? `Did you mean /${meant}?` : "/help lists them.";
      if (!names.includes(word)) throw new BarnError("usage", `There is no command /${word}. ${next}`);
    }
    await this.#chat.send(text);
  }

  #questionRows(): string[] {
    const [question] = this.#chat.questions;
    if (question?.id !== this.#asked?.question.id) {
      this.#asked = question && { question, picked: 0 };
      if (question) {
        // The menu cuts a long answer short, and nobody should grant a rule that they could not read.
        const cut = choicesOf(question).filter(({ label }) => !fitsMenu(`y  ${label}`));
        const whole = cut.map(({ key, label }) => `${key}  ${printable(label)}`);
        this.#chat.feed.add([...questionLines(question, process.stdout), ...whole]);
      }
    }
    if (!this.#asked) return [];
    const choices = choicesOf(this.#asked.question).map(({ key, label }) => ({ label: `${key}  ${label}` }));
    return menuLines(choices, this.#composer.draft.text ? -1 : this.#asked.picked, MENU_ROWS);
  }

  #frame(): Frame {
    const { run, crew, retry, todos, pending, session, feed } = this.#chat;
    const { draft, completions, picked } = this.#composer;
    const prompt = layOut(draft, columns() - 4, Math.ceil(rows() / 3));
    const below =
      completions.length > 0
        ? menuLines(completions, picked, Math.min(MENU_ROWS, Math.ceil(rows() / 3)))
        : [statusLine(this.#choices, session)];
    const tail = feed.tail(Math.ceil(rows() / 2));
    const question = this.#questionRows();
    const plan = run && !this.#asked ? todoLines(todos) : [];
    const waiting = pending.map(({ text }) => paint("dim", `  next: ${oneLine(text)}`));
    const room = rows() - 6 - prompt.lines.length - below.length - question.length - plan.length - waiting.length;
    const progress = run
      ? [...plan, ...workerLines(crew, Math.max(1, room)), ...(this.#asked ? [] : [spinnerLine(run, crew, retry)])]
      : [];
    const rule = paint("dim", "─".repeat(columns() - 1));
    const above = [...tail, "", ...question, ...progress, ...waiting, rule];
    const typed = prompt.lines.map((line, row) => `${row === 0 ? paint("red", "›") : " "} ${line}`);
    return {
      lines: [...above, ...typed, rule, ...below],
      cursor: { row: above.length + prompt.cursor.row, column: prompt.cursor.column + 2 },
    };
  }

  #draw(): void {
    this.#drawAt = Infinity;
    if (this.#printing) return;
    const frame = this.#frame();
    this.#screen.draw(this.#chat.feed.lines.splice(0), frame);
    if (this.#chat.run) this.#schedule(SPIN_MS);
  }
}
