import { Check } from "lucide-react";
import { formatTokens, plural } from "../../src-engine/protocol/format.ts";
import type { ConnectionReport } from "../../src-engine/protocol/providers.ts";
import { Notice, Spinner } from "../ui/status.tsx";
import type { Work } from "./use-providers.ts";

export function summaryOf({ model, modelCount, callsTools }: ConnectionReport): string {
  const tried =
    model &&
    callsTools !== null &&
    `${model.id} has a window of ${formatTokens(model.context)} tokens and ${callsTools ? "can" : "did not"} call a tool.`;
  return `${plural(modelCount, "model")}. ${tried || ""}`.trim();
}

export function TestResult({ work: { busy, result, error } }: { work: Work<ConnectionReport> }) {
  const problem = error ?? result?.problem;
  if (busy) {
    return (
      <p className="row muted" role="status">
        <Spinner /> Asking a model to call a tool…
      </p>
    );
  }
  return (
    <>
      {result?.ok && (
        <p className="row" role="status">
          <Check className="green" /> {summaryOf(result)}
        </p>
      )}
      {problem && <Notice level={result?.ok ? "warning" : "error"}>{problem}</Notice>}
    </>
  );
}
