import { dirname, resolve } from "node:path";
import type { fileMethods } from "../protocol/methods/files.ts";
import { expandTilde } from "../support/paths.ts";
import { FileFinder } from "./files/finder.ts";
import { browse, findBranch, listFolder } from "./files/folders.ts";
import { Previews } from "./files/previews.ts";
import { readText, saveText } from "./files/text.ts";
import { FolderWatcher } from "./files/watcher.ts";
import type { Handlers, Services } from "./services.ts";

export default function handlers({ home, publish, onClose }: Services): Handlers<typeof fileMethods> {
  const watcher = new FolderWatcher(() => publish({ type: "file.changed" }));
  const previews = new Previews(publish);
  const finder = new FileFinder();
  onClose(() => {
    watcher.close();
    previews.close();
  });
  const locate = (directory: string, path: string): string => resolve(directory, expandTilde(path, home.userDir));

  return {
    "file.list"({ directory, path }) {
      watcher.watch(locate(directory, path));
      return listFolder(locate(directory, path));
    },
    "file.read"({ directory, path }) {
      watcher.watch(dirname(locate(directory, path)));
      return readText(locate(directory, path));
    },
    "file.save": ({ directory, path, text, hash }) => saveText(locate(directory, path), text, hash),
    "file.find": ({ directory, query }) => finder.find(directory, query),
    async "file.branch"({ directory }) {
      const found = await findBranch(directory);
      if (found) watcher.watch(found.gitDir, (name) => name === "HEAD");
      return found?.branch ?? null;
    },
    "folder.browse": ({ typed }) => browse(expandTilde(typed, home.userDir)),
    "preview.open": ({ directory, target }) => previews.open(directory, target),
  };
}
