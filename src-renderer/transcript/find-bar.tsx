import { ChevronDown, ChevronUp, Search, X } from "lucide-react";
import { useEffect, useState } from "react";
import { jumpTo, useChat } from "../state/chat.ts";
import { focusPrompt } from "../state/drafts.ts";
import { useView } from "../state/layout.ts";
import { useQuery } from "../state/query.ts";
import { IconButton } from "../ui/button.tsx";
import { isComposing } from "../ui/keys.ts";

function close(): void {
  useView.setState({ finding: false });
  focusPrompt();
}

/** The engine does the looking, so this covers the messages that are not loaded. It starts from the latest match. */
export function FindBar({ sessionId }: { sessionId: string }) {
  const [query, setQuery] = useState("");
  const [fromEnd, setFromEnd] = useState(0);
  const { data: hits, error } = useQuery("session.search", query ? { sessionId, query } : null);
  const count = hits?.length ?? 0;
  const index = hits?.at(-1 - fromEnd)?.index;
  const step = (by: number): void => setFromEnd((fromEnd + by + count) % Math.max(1, count));

  useEffect(() => {
    useChat.setState({ marked: query });
    if (index !== undefined) jumpTo(index);
    return () => useChat.setState({ marked: "" });
  }, [query, index]);

  return (
    <search
      className="bar find-bar"
      onKeyDown={(event) => {
        if (event.key !== "Escape" || isComposing(event)) return;
        event.preventDefault();
        close();
      }}
    >
      <Search className="faint" />
      <input
        id="find"
        className="grow"
        aria-label="Find in this chat"
        placeholder="Find in this chat"
        autoFocus
        maxLength={500}
        value={query}
        onChange={(event) => {
          setQuery(event.target.value);
          setFromEnd(0);
        }}
        onKeyDown={(event) => event.key === "Enter" && !isComposing(event) && step(event.shiftKey ? -1 : 1)}
      />
      <span className="figure" role="status">
        {error ?? (hits && (count > 0 ? `${count - fromEnd} of ${count}` : "No matches"))}
      </span>
      <IconButton
        icon={ChevronUp}
        label="Earlier match"
        shortcut="Enter"
        disabled={count < 2}
        onClick={() => step(1)}
      />
      <IconButton
        icon={ChevronDown}
        label="Later match"
        shortcut="Shift+Enter"
        disabled={count < 2}
        onClick={() => step(-1)}
      />
      <IconButton icon={X} label="Close find" shortcut="Esc" onClick={close} />
    </search>
  );
}
