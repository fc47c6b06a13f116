import { Pause, Play, X } from "lucide-react";
import { memo, useMemo, useState } from "react";
import type { CSSProperties, PointerEvent } from "react";
import type { Beat } from "../../src-engine/protocol/crew.ts";
import { formatClock, formatCost, formatTokens } from "../../src-engine/protocol/format.ts";
import { IconButton } from "../ui/button.tsx";
import { formatSeconds } from "../ui/time.ts";
import { lanesOf, spanKinds, timeIn } from "./lanes.ts";
import type { Lane } from "./lanes.ts";
import { useTicks } from "./motion.ts";
import { SETTLE_MS, STRIDE_MS } from "./scene.ts";
import { nameOf } from "./status.ts";

/** A longer run is played faster, so that it takes this long. */
const LONGEST_REPLAY_MS = 30_000;

interface TimelineProps {
  beats: Beat[];
  time: number;
  onSeek(time: number): void;
  onClose(): void;
}

const Lanes = memo(function Lanes({ lanes, start, length }: { lanes: Lane[]; start: number; length: number }) {
  const percent = (ms: number): string => `${(100 * ms) / length}%`;
  return lanes.map(({ member, spans, busyMs }) => (
    <div key={member.id} className="lane" role="row">
      <span className="truncate" role="rowheader" title={member.description}>
        {nameOf(member)} <span className="faint">{member.description}</span>
      </span>
      <span className="lane-track" aria-hidden>
        {spans.map(({ kind, from, to }) => (
          <i key={from} data-kind={kind} style={{ left: percent(from - start), width: percent(to - from) }} />
        ))}
      </span>
      <span className="figure" role="cell">
        {formatSeconds(busyMs)}
      </span>
      <span className="figure" role="cell">
        {member.cost === null ? `${formatTokens(member.tokens)} tok` : formatCost(member.cost)}
      </span>
    </div>
  ));
});

const Legend = memo(function Legend({ lanes }: { lanes: Lane[] }) {
  const spans = lanes.flatMap((lane) => lane.spans);
  return (
    <span className="legend">
      {Object.entries(spanKinds).map(([kind, label]) => {
        const ms = timeIn(spans.filter((span) => span.kind === kind));
        return (
          ms > 0 && (
            <span key={kind}>
              <i data-kind={kind} /> {label} {formatSeconds(ms)}
            </span>
          )
        );
      })}
    </span>
  );
});

export function Timeline({ beats, time, onSeek, onClose }: TimelineProps) {
  const [playing, setPlaying] = useState(true);
  const lanes = useMemo(() => lanesOf(beats), [beats]);
  const start = beats[0]?.at ?? 0;
  const end = beats.at(-1)?.at ?? 0;
  const length = Math.max(1, end - start);
  const elapsed = Math.min(length, time - start);
  const isOver = time >= end + SETTLE_MS;
  const isPlaying = playing && !isOver;
  const speed = Math.max(1, length / LONGEST_REPLAY_MS);
  useTicks(isPlaying ? STRIDE_MS : null, () =>
    onSeek(time < end ? Math.min(end, time + STRIDE_MS * speed) : time + STRIDE_MS),
  );

  function scrub(ms: number): void {
    setPlaying(false);
    onSeek(ms >= length ? end + SETTLE_MS : start + Math.max(0, ms));
  }
  function drag({ buttons, clientX, target }: PointerEvent): void {
    const track = (target as HTMLElement).closest(".lane-track")?.getBoundingClientRect();
    if (buttons === 1 && track) scrub(((clientX - track.left) / track.width) * length);
  }
  function toggle(): void {
    if (isOver) onSeek(start);
    setPlaying(!isPlaying);
  }

  return (
    <div className="timeline" role="group" aria-label="Replay">
      <div className="lane timeline-controls">
        <span className="row">
          <IconButton
            small
            autoFocus
            icon={isPlaying ? Pause : Play}
            label={isPlaying ? "Pause" : "Play"}
            onClick={toggle}
          />
          <span className="figure">
            {formatClock(elapsed)} / {formatClock(length)}
          </span>
        </span>
        <input
          type="range"
          aria-label="Time"
          aria-valuetext={formatClock(elapsed)}
          max={200}
          value={Math.round((200 * elapsed) / length)}
          onChange={({ target }) => scrub((target.valueAsNumber / 200) * length)}
        />
        <IconButton small icon={X} label="Close the replay" onClick={onClose} />
      </div>
      <div className="lanes" tabIndex={0} role="group" aria-label="Timeline" onPointerDown={drag} onPointerMove={drag}>
        <div role="table" aria-label="Time and cost by agent" style={{ "--played": elapsed / length } as CSSProperties}>
          <Lanes lanes={lanes} start={start} length={length} />
        </div>
      </div>
      <Legend lanes={lanes} />
    </div>
  );
}
