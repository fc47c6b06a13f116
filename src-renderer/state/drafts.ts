// What the user has typed and not sent, for each chat, and what they sent before. Text outlives the window,
// unless the chat is private.
import { create } from "zustand";
import type { Attachment } from "../../src-engine/protocol/methods/sessions.ts";
import { isPrivate, useWorkspace } from "./workspace.ts";

export interface Draft {
  text: string;
  attachments: Attachment[];
  /** For a goal, as typed. */
  check?: string;
  budget?: string;
}

const HISTORY_LENGTH = 100;
/** Local storage holds about 5 MB in all. */
const MAX_STORED_DRAFT = 200_000;
const MAX_STORED_PROMPT = 10_000;

const useDrafts = create<Record<string, Draft>>(() => ({}));
const storedDraft = (key: string): Draft => ({ text: localStorage.getItem(key) ?? "", attachments: [] });

function store(key: string, text: string): void {
  try {
    localStorage.setItem(key, text);
  } catch (error) {
    // Full storage must not keep anybody from typing or sending.
    console.warn(`Could not keep ${key}.`, error);
  }
}

export function draftKey(state = useWorkspace.getState()): string {
  return `${isPrivate(state) ? "private" : "draft"}:${state.sessionId ?? state.projectId}`;
}

export function useDraft(key: string): Draft {
  return useDrafts((drafts) => drafts[key]) ?? storedDraft(key);
}

export function setDraft(key: string, change: (draft: Draft) => Partial<Draft>): void {
  const before = useDrafts.getState()[key] ?? storedDraft(key);
  const draft = { ...before, ...change(before) };
  useDrafts.setState({ [key]: draft });
  if (key.startsWith("draft:") && draft.text && draft.text.length <= MAX_STORED_DRAFT) store(key, draft.text);
  else localStorage.removeItem(key);
}

export function focusPrompt(): void {
  document.getElementById("prompt")?.focus();
}

/** Puts text at the start of the draft, such as a command that the user then completes. */
export function startPrompt(start: string): void {
  setDraft(draftKey(), ({ text }) => ({ text: text.startsWith(start) ? text : start + text }));
  requestAnimationFrame(focusPrompt);
}

/** Latest first. */
export function promptHistory(): string[] {
  return JSON.parse(localStorage.getItem("history") ?? "[]") as string[];
}

export function addToHistory(text: string): void {
  if (!text || isPrivate() || text.length > MAX_STORED_PROMPT) return;
  store("history", JSON.stringify([...new Set([text, ...promptHistory()])].slice(0, HISTORY_LENGTH)));
}
