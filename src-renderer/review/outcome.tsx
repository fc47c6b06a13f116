import { Check, Minus, X } from "lucide-react";
import type { CheckReport, Run, TaskOutcome } from "../../src-engine/protocol/runs.ts";
import { Output } from "../code/output.tsx";
import { Fold } from "../transcript/fold.tsx";
import { Badge } from "../ui/status.tsx";
import type { Tone } from "../ui/status.tsx";

const outcomes: Record<Run["status"] | TaskOutcome, [string, Tone]> = {
  running: ["Running", "neutral"],
  interrupted: ["Interrupted", "amber"],
  done: ["Done", "green"],
  verified: ["Verified", "green"],
  unverified: ["Unverified", "amber"],
  failed: ["Failed", "red"],
  stopped: ["Stopped", "neutral"],
  skipped: ["Skipped", "neutral"],
  conflict: ["Not merged", "red"],
};

export function OutcomeBadge({ outcome }: { outcome: keyof typeof outcomes }) {
  const [label, tone] = outcomes[outcome];
  return <Badge tone={tone}>{label}</Badge>;
}

function describe({ passed, passedBefore }: CheckReport): string {
  const now = passed === null ? "not run yet" : passed ? "passes" : "fails";
  return passedBefore === null ? now : `${now}, ${passedBefore ? "passed" : "failed"} before`;
}

/** `scope` keeps the open lines of one list apart from another's. */
export function Checks({ scope, checks }: { scope: string; checks: CheckReport[] }) {
  return checks.map((check) => (
    <div key={check.command} className="check" data-passed={check.passed}>
      <Fold
        id={`${scope}:${check.command}`}
        icon={check.passed === null ? Minus : check.passed ? Check : X}
        summary={
          <>
            <code className="truncate">{check.command}</code> <span className="figure">{describe(check)}</span>
          </>
        }
      >
        <div className="tool-box">
          <Output text={check.output || "No output."} follow />
        </div>
      </Fold>
    </div>
  ));
}
