// Dialogs that are a text field over a list: commands, chats, files.
import { MessageSquare } from "lucide-react";
import { useState } from "react";
import type { ComponentProps } from "react";
import type { SearchHit } from "../../src-engine/protocol/chat.ts";
import { fileOption, useFoundFiles } from "../composer/completions.ts";
import { useChat } from "../state/chat.ts";
import { openFile } from "../state/files.ts";
import { closeDialog } from "../state/layout.ts";
import { useQuery } from "../state/query.ts";
import { attempt } from "../state/toasts.ts";
import { chatsOf, openSession, titleOf, useWorkspace } from "../state/workspace.ts";
import { Dialog } from "../ui/dialog.tsx";
import { formatShortcut } from "../ui/keys.ts";
import { filterOptions, Picker } from "../ui/picker.tsx";
import type { Option } from "../ui/picker.tsx";
import { commands } from "./command-table.ts";

function PickerDialog({ options, ...rest }: ComponentProps<typeof Picker>) {
  const closing = options.map((option) => ({
    ...option,
    run: () => {
      closeDialog();
      option.run();
    },
  }));
  return (
    <Dialog title={rest.label} bare>
      <Picker options={closing} {...rest} />
    </Dialog>
  );
}

export function ListDialog({ label, options }: { label: string; options: Option[] }) {
  const [query, setQuery] = useState("");
  return (
    <PickerDialog
      label={label}
      query={query}
      onQuery={setQuery}
      options={filterOptions(options, query)}
      note="Nothing matches."
    />
  );
}

export function CommandPalette() {
  const projectId = useWorkspace((state) => state.projectId);
  const sessions = useWorkspace((state) => state.sessions);
  const actions = commands
    .filter(({ id, when }) => id !== "palette" && (!when || when()))
    .map(({ id, label, icon, shortcut, run }) => ({
      id,
      label,
      icon,
      aside: shortcut && formatShortcut(shortcut),
      run: () => void attempt(Promise.try(run)),
    }));
  const chats = chatsOf({ sessions, projectId }).map((chat) => ({
    id: chat.id,
    label: titleOf(chat),
    icon: MessageSquare,
    aside: "Chat",
    run: () => void openSession(chat.id),
  }));
  return <ListDialog label="Run a command or open a chat" options={[...actions, ...chats]} />;
}

export function FileFinder() {
  const [query, setQuery] = useState("");
  const options = useFoundFiles(query).map((path) => fileOption(path, () => openFile(path)));
  return (
    <PickerDialog label="Go to a file" query={query} onQuery={setQuery} options={options} note="No file matches." />
  );
}

async function showHit({ sessionId, index, match }: SearchHit): Promise<void> {
  await openSession(sessionId);
  useChat.setState({ jump: { index }, marked: match });
}

export function ChatSearch() {
  const [query, setQuery] = useState("");
  const { data, error } = useQuery("session.search", { query: query.trim() });
  // The last hits stay up while the next are on their way.
  const [hits, setHits] = useState<SearchHit[]>([]);
  if (data && data !== hits) setHits(data);
  const options = hits.map((hit) => ({
    id: `${hit.sessionId}:${hit.index}`,
    label: hit.title || "New chat",
    detail: (
      <>
        {hit.before.length > 32 && "…"}
        {hit.before.slice(-32).toWellFormed()}
        <mark>{hit.match}</mark>
        {hit.after}
      </>
    ),
    run: () => void attempt(showHit(hit)),
  }));
  const note = error ?? (query.trim() ? "No message matches." : "Finds words, code and punctuation in every project.");
  return (
    <div className="chat-search">
      <PickerDialog
        label="Search all chats"
        query={query}
        onQuery={setQuery}
        options={error ? [] : options}
        note={note}
      />
    </div>
  );
}
