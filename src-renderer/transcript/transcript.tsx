import { ArrowDown } from "lucide-react";
import { useLayoutEffect, useMemo, useRef } from "react";
import { Virtualizer } from "virtua";
import type { VirtualizerHandle } from "virtua";
import { jumpTo, useChat } from "../state/chat.ts";
import { IconButton } from "../ui/button.tsx";
import { Boundary } from "../ui/status.tsx";
import { useFollow } from "./follow.ts";
import { useMarks } from "./marks.ts";
import { MessageRow } from "./message-row.tsx";
import { Tail } from "./tail.tsx";

const USUAL_ROW_HEIGHT = 120;

export function Transcript() {
  const total = useChat(({ view }) => view.total);
  const jump = useChat((chat) => chat.jump);
  const scroller = useRef<HTMLDivElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const { following, setFollowing } = useFollow(scroller);
  const rows = useMemo(() => ({ length: total }), [total]);
  useMarks(scroller);

  useLayoutEffect(() => {
    if (!jump) return;
    setFollowing(jump.index === "end");
    if (jump.index !== "end") list.current?.scrollToIndex(jump.index, { offset: -48 });
  }, [jump, setFollowing]);

  return (
    <div className="transcript fill">
      <div ref={scroller} className="scroll" role="log" aria-label="Transcript" aria-live="off" tabIndex={0}>
        <div className="column">
          <Virtualizer ref={list} scrollRef={scroller} data={rows} itemSize={USUAL_ROW_HEIGHT} bufferSize={200}>
            {(_, index) => (
              <Boundary key={index}>
                <MessageRow index={index} />
              </Boundary>
            )}
          </Virtualizer>
          <Tail />
        </div>
      </div>
      {!following && (
        <IconButton
          className="to-end"
          variant="default"
          icon={ArrowDown}
          label="Go to the latest"
          onClick={() => jumpTo("end")}
        />
      )}
    </div>
  );
}
