import { useCallback, useLayoutEffect, useRef, useState } from "react";
import type { RefObject } from "react";

const NEAR_END = 4;

function slackOf({ scrollHeight, clientHeight }: HTMLElement): number {
  return scrollHeight - clientHeight;
}

/** Keeps a scroller at its end as its content grows, until the reader scrolls up or opens something. */
export function useFollow(ref: RefObject<HTMLElement | null>): { following: boolean; setFollowing(on: boolean): void } {
  const [following, show] = useState(true);
  const live = useRef({ following: true, top: 0, slack: 0 });

  const setFollowing = useCallback(
    (on: boolean): void => {
      live.current.following = on;
      show(on || !ref.current || slackOf(ref.current) <= NEAR_END);
      if (!on || !ref.current) return;
      ref.current.scrollTo({ top: ref.current.scrollHeight });
      live.current.top = ref.current.scrollTop;
      live.current.slack = slackOf(ref.current);
    },
    [ref],
  );

  useLayoutEffect(() => {
    const scroller = ref.current;
    if (!scroller?.firstElementChild) return;
    const atEnd = (): boolean => slackOf(scroller) - scroller.scrollTop <= NEAR_END;
    const unmounted = new AbortController();
    const options = { signal: unmounted.signal, passive: true };

    scroller.addEventListener(
      "scroll",
      () => {
        const moved = scroller.scrollTop - live.current.top;
        live.current.top = scroller.scrollTop;
        // A row that gives way to a taller one pulls the scroller up in between, with no hand on it.
        const reflowed = slackOf(scroller) !== live.current.slack && !scroller.matches(":active, :focus-within");
        if (moved < 0 && !atEnd() && !reflowed) setFollowing(false);
        else if (moved > 0 && atEnd()) setFollowing(true);
      },
      options,
    );
    // A stream can put the scroller back before a small turn of the wheel has shown as a scroll.
    scroller.addEventListener(
      "wheel",
      ({ deltaY, target }) => {
        const inner = (target as Element).closest(".output, .diff");
        if (deltaY < 0 && scroller.scrollTop > 0 && !(inner && inner.scrollHeight > inner.clientHeight))
          setFollowing(false);
      },
      options,
    );
    scroller.addEventListener(
      "click",
      ({ target }) => {
        if ((target as Element).closest(".fold [aria-expanded=false]")) live.current.following = false;
      },
      options,
    );

    const observer = new ResizeObserver(() => setFollowing(live.current.following || atEnd()));
    observer.observe(scroller);
    observer.observe(scroller.firstElementChild);
    setFollowing(true);
    return () => {
      unmounted.abort();
      observer.disconnect();
    };
  }, [ref, setFollowing]);

  return { following, setFollowing };
}
