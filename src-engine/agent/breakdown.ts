import type { ContextBreakdown, Session } from "../protocol/chat.ts";
import type { Turn } from "../providers/types.ts";
import type { Store } from "../store/store.ts";
import { History, tokensIn, tokensOf } from "./history.ts";

/** Our estimates give the shares; the provider's last count, where it is higher, gives the total. */
export function breakdown(store: Store, { id, contextWindow: window, contextTokens }: Session): ContextBreakdown {
  const preamble = store.preambles.find(id);
  const { turns, compaction } = new History(store.messages, id, window || Infinity, preamble?.since ?? 0);
  const summary = tokensIn(compaction?.summary ?? "");
  const sizeOf = (role: Turn["role"]): number => tokensOf(turns.filter((turn) => turn.role === role));
  const estimates = Object.entries({
    "System prompt": tokensIn(preamble?.text ?? ""),
    Tools: preamble?.toolTokens ?? 0,
    Summary: summary,
    "Your messages": sizeOf("user") - summary,
    Replies: sizeOf("assistant"),
    "Tool output": sizeOf("results"),
  }).filter(([, tokens]) => tokens > 0);
  const estimate = estimates.reduce((sum, [, tokens]) => sum + tokens, 0);
  const used = Math.max(estimate, contextTokens);
  return {
    window,
    used,
    slices: estimates.map(([label, tokens]) => ({ label, tokens: Math.round((tokens * used) / estimate) })),
  };
}
