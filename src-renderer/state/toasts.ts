import { create } from "zustand";
import { messageOf } from "../../src-engine/protocol/errors.ts";

export interface Toast {
  text: string;
  level: "info" | "warning" | "error";
}

const INFO_SHOWN_MS = 4000;

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

export function dismissToast(gone: Toast): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((shown) => shown !== gone) }));
}

/** Warnings and errors stay until they are dismissed. Other news gives way to the next toast. */
export function toast(text: string, level: Toast["level"] = "info"): void {
  const added = { text, level };
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter((shown) => shown.text !== text && shown.level !== "info").slice(-3), added],
  }));
  if (level === "info") setTimeout(() => dismissToast(added), INFO_SHOWN_MS);
}

/** Shows the user why the work failed, if it does, and then gives undefined. */
export async function attempt<T>(work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    toast(messageOf(error), "error");
    return undefined;
  }
}
