import { dirname, join, resolve } from "node:path";
import { searchRoots } from "../config/roots.ts";
import { BarnError } from "../protocol/errors.ts";
import type { fileMethods } from "../protocol/methods/files.ts";
import { expandTilde, followLinks } from "../support/paths.ts";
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

  /** A config can hold keys too, and a reply can link to any path. */
  const holdsKeys = (path: string): boolean =>
    searchRoots(home, null).some(({ path: folder }) =>
      ["auth.json", "config.json"].some((name) => followLinks(join(folder, name)) === followLinks(path)),
    );

  return {
    "file.list"({ directory, path }) {
      watcher.watch(locate(directory, path));
      return listFolder(locate(directory, path));
    },
    "file.read"({ directory, path }) {
      if (holdsKeys(locate(directory, path)))
        throw new BarnError(
          "usage",
          `${path} can hold provider keys, so it is not shown here. Open it in your own editor.`,
        );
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
