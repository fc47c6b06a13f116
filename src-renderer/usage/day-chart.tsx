import { useState } from "react";
import { totalTokens } from "../../src-engine/protocol/chat.ts";
import { formatCost, formatTokens, plural } from "../../src-engine/protocol/format.ts";
import type { UsageRow } from "../../src-engine/protocol/providers.ts";

export type Measure = "cost" | "tokens";

const dayName = ({ key }: UsageRow): string =>
  new Date(`${key}T12:00`).toLocaleDateString(undefined, { month: "short", day: "numeric" });

function describe(day: UsageRow): string {
  const figures = [formatCost(day.cost), `${formatTokens(totalTokens(day))} tokens`, plural(day.requests, "request")];
  return `${dayName(day)}: ${day.requests > 0 ? figures.join(" · ") : "no requests"}`;
}

/** The least of 1, 2, 4, 6 or 10 times a power of ten that holds the value, so that its half is round too. */
function ceilingOf(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return ([1, 2, 4, 6].find((step) => step * power >= value) ?? 10) * power;
}

export function DayChart({ days, measure }: { days: UsageRow[]; measure: Measure }) {
  const [pointed, setPointed] = useState<number>();
  const valueOf = (day: UsageRow): number => (measure === "cost" ? (day.cost ?? 0) : totalTokens(day));
  const top = ceilingOf(Math.max(measure === "cost" ? 0.02 : 10, ...days.map(valueOf)));
  const format = measure === "cost" ? formatCost : formatTokens;
  const at = Math.min(pointed ?? Infinity, days.length - 1);
  const nameAt = (index: number): string | undefined => days[index] && dayName(days[index]);
  return (
    <figure className="day-chart">
      <figcaption className="small muted" aria-live="polite">
        {days[at] && describe(days[at])}
      </figcaption>
      <div className="day-scale figure" aria-hidden>
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{format(value)}</span>
        ))}
      </div>
      <div
        className="day-bars"
        role="group"
        tabIndex={0}
        aria-label={`${measure === "cost" ? "Cost" : "Tokens"} by day. The arrow keys choose a day.`}
        onPointerLeave={() => setPointed(undefined)}
        onKeyDown={({ key }) =>
          setPointed(Math.max(0, at + Number(key === "ArrowRight") - Number(key === "ArrowLeft")))
        }
      >
        {days.map((day, index) => (
          <div key={day.key} data-current={index === at} onPointerEnter={() => setPointed(index)}>
            {valueOf(day) > 0 && <span style={{ height: `${(100 * valueOf(day)) / top}%` }} />}
          </div>
        ))}
      </div>
      <div className="day-names figure" aria-hidden>
        {[0, days.length >> 1, days.length - 1].map((index) => (
          <span key={index}>{nameAt(index)}</span>
        ))}
      </div>
    </figure>
  );
}
