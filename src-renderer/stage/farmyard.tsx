import { useLayoutEffect, useMemo, useRef, useState } from "react";
import type { CSSProperties, KeyboardEvent } from "react";
import type { CrewView } from "../../src-engine/protocol/crew.ts";
import { useTheme } from "../state/theme.ts";
import { BARN } from "./art/barn.ts";
import { CHARACTER } from "./art/character.ts";
import { layOut } from "./layout.ts";
import type { Box, Layout } from "./layout.ts";
import { useReducedMotion } from "./motion.ts";
import { useCrewStyle } from "./picture-view.tsx";
import { Plot } from "./plot.tsx";
import { barnAt } from "./scene.ts";
import { StageCanvas } from "./stage-canvas.tsx";

export interface FarmyardProps {
  crew: CrewView;
  /** The moment of a replay, or null for now. */
  time: number | null;
  selectedId: string | null;
  onOpenSession(sessionId: string): void;
  onAnswer(sessionId: string): void;
}

const arrows: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const buttons = [...event.currentTarget.querySelectorAll<HTMLElement>(".plot-button")];
  const at = buttons.indexOf(event.target as HTMLElement);
  const step = arrows[event.key];
  if (at >= 0 && step) buttons.at((at + step) % buttons.length)?.focus();
}

const tops = { open: "no roof yet", roof: "roofed", scaffolding: "in scaffolding" };

function BarnGauge({ crew, layout: { barn, scale } }: { crew: CrewView; layout: Layout }) {
  const { built, top } = barnAt(crew, Infinity);
  const percent = Math.round(built * 100);
  const text = `${percent}% built, ${tops[top]}`;
  const [width, height] = [BARN.width * scale, BARN.height * scale];
  return (
    <div
      className="barn-gauge"
      role="progressbar"
      aria-label="Barn"
      aria-valuenow={percent}
      aria-valuetext={text}
      title={`The barn is ${text}. Merged tasks raise it, and passing checks put the roof on.`}
      style={{ left: barn.x * scale - width / 2, top: barn.y * scale - height, width, height }}
    />
  );
}

function Field({ crew, time, box, selectedId, onOpenSession, onAnswer }: FarmyardProps & { box: Box }) {
  const style = useCrewStyle();
  const dark = useTheme((theme) => theme.dark);
  const still = useReducedMotion();
  const count = crew.workers.length;
  const layout = useMemo(() => layOut(box, count), [box, count]);
  const setting = useMemo(() => ({ layout, style, dark, still }), [layout, style, dark, still]);
  const { scale, plots, plotWidth, leadWidth, roomy } = layout;
  const members = crew.lead ? [crew.lead, ...crew.workers] : [];
  // The art is rounded up to its own pixels. Only a crew that does not fit makes the stage scroll.
  const clipped = (art: number, room: number): number => (art * scale - room < scale ? room : art * scale);
  return (
    <div
      className="field-of-play"
      style={
        {
          width: clipped(layout.width, box.width),
          height: clipped(layout.height, box.height),
          "--text-scale": layout.textScale,
        } as CSSProperties
      }
      onKeyDown={moveFocus}
    >
      <StageCanvas crew={crew} time={time} setting={setting} />
      {members.map((member, index) => {
        const { x = 0, y = 0 } = plots[index] ?? {};
        const width = (index === 0 ? leadWidth : plotWidth) * scale;
        return (
          <Plot
            key={member.id}
            member={member}
            isLead={index === 0}
            isLive={time === null}
            selected={index > 0 && member.id === selectedId}
            roomy={roomy}
            box={{ left: x * scale - width / 2, top: (y - CHARACTER) * scale, width, height: CHARACTER * scale }}
            onOpen={onOpenSession}
            onAnswer={onAnswer}
          />
        );
      })}
      <BarnGauge crew={crew} layout={layout} />
    </div>
  );
}

/** The canvas, with a button over each animal. It draws nothing while it has no size. */
export function Farmyard(props: FarmyardProps) {
  const frame = useRef<HTMLDivElement>(null);
  const [box, setBox] = useState<Box>();
  useLayoutEffect(() => {
    const element = frame.current;
    if (!element) return;
    const observer = new ResizeObserver(() => {
      const { clientWidth: width, clientHeight: height } = element;
      setBox(width > 0 && height > 0 ? { width, height, ratio: devicePixelRatio } : undefined);
    });
    observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={frame} className="farmyard">
      {box && <Field {...props} box={box} />}
    </div>
  );
}
