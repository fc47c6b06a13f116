import { plural } from "../../src-engine/protocol/format.ts";
import type { RevertResult } from "../../src-engine/protocol/runs.ts";
import { toast } from "../state/toasts.ts";

export function showRevertResult({ reverted, conflicts }: RevertResult, verb = "Reverted"): void {
  if (reverted.length > 0) toast(`${verb} ${plural(reverted.length, "file")}.`);
  if (conflicts.length === 0) return;
  const lines = conflicts.slice(0, 8).map(({ path, reason }) => `${path}: ${reason}`);
  toast([`Left ${plural(conflicts.length, "file")} unchanged.`, ...lines].join("\n"), "warning");
}
