import type { Key } from "node:readline";
import type { Completion } from "./completions.ts";
import { chordOf, draftOf, insert, press, vertical, type Draft } from "./editor.ts";

export interface ComposerHost {
  complete(draft: Draft): Promise<Completion[]>;
  submit(text: string): void;
  changed(): void;
}

/** The prompt with its history and its list of completions. */
export class Composer {
  draft: Draft = draftOf("");
  completions: Completion[] = [];
  picked = 0;
  readonly #host: ComposerHost;
  /** Newest first. */
  readonly #history: string[];
  /** Where in the history the draft came from, and what was typed before that. */
  #browsing: { at: number; typed: string } | undefined;
  /** The draft that `completions` were made for. */
  #completed: Draft | undefined;

  constructor(host: ComposerHost, history: string[]) {
    this.#host = host;
    this.#history = history;
  }

  set(draft: Draft, complete: boolean = true): void {
    this.draft = draft;
    this.picked = 0;
    if (!complete) return void (this.completions = []);
    const show = (completions: Completion[]): void => {
      if (this.draft !== draft) return;
      this.completions = completions;
      this.#completed = draft;
      this.#host.changed();
    };
    this.#host.complete(draft).then(show, () => show([]));
  }

  /** False for a key that means nothing here. */
  key(text: string | undefined, key: Key): boolean {
    const chord = chordOf(key);
    const step = chord === "up" || chord === "ctrl+p" ? -1 : chord === "down" || chord === "ctrl+n" ? 1 : 0;
    // A fast typist can be ahead of the list.
    const choice = this.#completed === this.draft ? this.completions[this.picked] : undefined;
    const { length } = this.completions;

    if (length > 0 && step) this.picked = (this.picked + step + length) % length;
    else if (length > 0 && chord === "escape") this.set({ ...this.draft }, false);
    else if (choice && (chord === "tab" || (chord === "return" && !choice.complete))) this.set(choice.draft);
    else if (chord === "tab" || chord === "escape")
      return chord === "tab" && (length > 0 || /^\/\S*$|@\S*$/.test(this.draft.text.slice(-500)));
    else if (step) this.#move(step);
    else if (chord !== "return") this.set(press(this.draft, text, key));
    else if (this.draft.text.charAt(this.draft.at - 1) === "\\") this.set(insert(this.draft, "\n", this.draft.at - 1));
    else this.#submit((choice?.draft ?? this.draft).text);
    return true;
  }

  #move(step: -1 | 1): void {
    const moved = vertical(this.draft, step);
    if (moved) return this.set(moved, false);
    const { at, typed } = this.#browsing ?? { at: -1, typed: this.draft.text };
    const text = at - step === -1 ? typed : this.#history[at - step];
    if (text === undefined) return;
    this.#browsing = at - step === -1 ? undefined : { at: at - step, typed };
    this.set(draftOf(text), false);
  }

  #submit(text: string): void {
    if (text.trim().length > 1 && text !== this.#history[0]) this.#history.unshift(text);
    this.#browsing = undefined;
    this.set(draftOf(""), false);
    this.#host.submit(text);
  }
}
