import { useEffect, useRef, useState } from "react";
import type { CrewView } from "../../src-engine/protocol/crew.ts";
import { attempt } from "../state/toasts.ts";
import { usePageVisible } from "./motion.ts";
import type { Painter } from "./painter.ts";
import { sceneAt, STRIDE_MS } from "./scene.ts";
import type { Setting } from "./scene.ts";

/** `time` is the moment to show, or null to follow the clock. */
export function StageCanvas({ crew, time, setting }: { crew: CrewView; time: number | null; setting: Setting }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const paintedAt = useRef(-Infinity);
  const [painter, setPainter] = useState<Painter>();
  const visible = usePageVisible();

  useEffect(() => {
    const element = canvas.current;
    if (!element) return;
    const made = attempt(import("./painter.ts").then(({ createPainter }) => createPainter(element)));
    void made.then(setPainter);
    return () => void made.then((old) => old?.destroy());
  }, []);

  useEffect(() => {
    if (!painter || !visible) return;
    let timer: ReturnType<typeof setTimeout>;
    const after = (ms: number): void => {
      // However fast beats arrive, frames stay a stride apart.
      timer = setTimeout(frame, Math.max(ms, paintedAt.current + STRIDE_MS - performance.now()));
    };
    function frame(): void {
      const now = time ?? Date.now();
      const { pieces, frameMs } = sceneAt(crew, now, setting);
      paintedAt.current = performance.now();
      painter?.paint(setting.layout.width, setting.layout.height, pieces);
      if (time === null && frameMs !== null) after(frameMs - (now % frameMs) + 1);
    }
    after(0);
    return () => clearTimeout(timer);
  }, [painter, visible, crew, time, setting]);

  const { width, height, scale } = setting.layout;
  return (
    <canvas ref={canvas} className="pixels" aria-hidden style={{ width: width * scale, height: height * scale }} />
  );
}
