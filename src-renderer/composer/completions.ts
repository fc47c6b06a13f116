import { File } from "lucide-react";
import { useEffect, useState } from "react";
import { engine } from "../state/engine.ts";
import { useSetup } from "../state/setup.ts";
import { attempt } from "../state/toasts.ts";
import { useDirectory } from "../state/workspace.ts";
import { filterOptions } from "../ui/picker.tsx";
import type { Option } from "../ui/picker.tsx";
import type { Mention } from "./mention.ts";
import { windowCommands } from "./send.tsx";

/** The last list stays up while the next is on its way, so that it does not flicker. */
export function useFoundFiles(query: string | null): string[] {
  const directory = useDirectory();
  const [paths, setPaths] = useState<string[]>([]);
  useEffect(() => {
    if (query === null || !directory) return;
    let wanted = true;
    void attempt(engine.call("file.find", { directory, query })).then((found) => wanted && setPaths(found ?? []));
    return () => void (wanted = false);
  }, [directory, query]);
  return query === null ? [] : paths;
}

export function fileOption(path: string, run: () => void): Option {
  const cut = path.lastIndexOf("/");
  return { id: path, icon: File, label: path.slice(cut + 1), detail: path.slice(0, cut + 1), run };
}

export function useCompletions(mention: Mention | null, accept: (name: string) => void): Option[] {
  const commands = useSetup((setup) => setup.library?.commands);
  const skills = useSetup((setup) => setup.library?.skills);
  const files = useFoundFiles(mention?.sign === "@" ? mention.query : null);
  if (mention?.sign === "") {
    const all = (skills ?? []).map(({ name, description }) => ({
      id: name,
      label: name,
      detail: description,
      run: () => accept(name),
    }));
    return filterOptions(all, mention.query);
  }
  if (mention?.sign !== "/") return files.map((path) => fileOption(path, () => accept(path)));

  const descriptions = new Map([
    ["goal", "Hand a goal to the crew"],
    ["compact", "Summarise the chat to free its context"],
    ...Object.entries(windowCommands).map(([name, { description }]) => [name, description] as const),
    ...(commands ?? []).map(({ name, description }) => [name, description] as const),
  ]);
  const options = [...descriptions].map(([name, detail]) => ({
    id: name,
    label: `/${name}`,
    detail,
    run: () => accept(name),
  }));
  return filterOptions(options, mention.query);
}
