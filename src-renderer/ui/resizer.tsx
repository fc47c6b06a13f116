import { useRef } from "react";
import type { PointerEvent } from "react";

interface ResizerProps {
  label: string;
  /** Where the pane lies, seen from the handle. */
  pane: "left" | "right" | "below";
  size: number;
  min: number;
  max: number;
  onResize(size: number): void;
}

const keySteps: Record<string, number> = { ArrowLeft: -16, ArrowUp: -16, ArrowRight: 16, ArrowDown: 16 };

export function Resizer({ label, pane, size, min, max, onResize }: ResizerProps) {
  const start = useRef({ size, at: 0 });
  const position = (event: PointerEvent): number => (pane === "below" ? event.clientY : event.clientX);
  const move = (from: number, by: number): void =>
    onResize(Math.round(Math.min(max, Math.max(min, pane === "left" ? from + by : from - by))));
  return (
    <div
      className="resizer"
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={pane === "below" ? "horizontal" : "vertical"}
      aria-valuenow={size}
      aria-valuemin={min}
      aria-valuemax={max}
      onKeyDown={(event) => move(size, keySteps[event.key] ?? 0)}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
        // A small window may hold the pane below the size that it was given.
        const { previousElementSibling, nextElementSibling } = event.currentTarget;
        const box = (pane === "left" ? previousElementSibling : nextElementSibling)?.getBoundingClientRect();
        start.current = { size: (pane === "below" ? box?.height : box?.width) ?? size, at: position(event) };
      }}
      onPointerMove={(event) => {
        if (event.currentTarget.hasPointerCapture(event.pointerId))
          move(start.current.size, position(event) - start.current.at);
      }}
    />
  );
}
