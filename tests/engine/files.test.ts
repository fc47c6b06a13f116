import { chmodSync, linkSync, lstatSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openBarn } from "../support/barn.ts";
import { scriptedModel } from "../support/scripted-model.ts";

async function open(files, git = false) {
  const model = await scriptedModel([]);
  const barn = await openBarn({ model, files, git });
  onTestFinished(async () => {
    await barn[Symbol.asyncDispose]();
    await model.close();
  });
  const ask = (name, params = {}): Promise<any> => barn.call(name, { directory: barn.project, ...params });
  return { ...barn, ask, at: (path) => join(barn.project, path) };
}

test("a save keeps the encoding, the mode and links", async () => {
  const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");
  const { ask, at, read } = await open({ "wide.txt": utf16("hay\r\n"), "run.sh": "a", "shared.txt": "a" });
  chmodSync(at("run.sh"), 0o755);
  symlinkSync("run.sh", at("link.sh"));
  linkSync(at("shared.txt"), at("twin.txt"));
  for (const path of ["wide.txt", "link.sh", "twin.txt"]) {
    const { text, hash } = await ask("file.read", { path });
    expect(await ask("file.save", { path, hash, text: `${text}é` })).toBe((await ask("file.read", { path })).hash);
  }
  expect(readFileSync(at("wide.txt"))).toEqual(utf16("hay\r\né"));
  expect([read("run.sh"), read("shared.txt")]).toEqual(["aé", "aé"]);
  expect([statSync(at("run.sh")).mode & 0o777, lstatSync(at("link.sh")).isSymbolicLink()]).toEqual([0o755, true]);
});

test("a save writes nothing over a file that was changed, deleted or made meanwhile", async () => {
  const { ask, at, write, files } = await open({ "a.txt": "one" });
  const { hash } = await ask("file.read", { path: "a.txt" });
  const save = (over) => ask("file.save", { path: "a.txt", text: "mine", hash: over });
  write("a.txt", "two");
  expect([await save(hash), await save(null), files()]).toEqual([null, null, { "a.txt": "two" }]);
  rmSync(at("a.txt"));
  expect([await save(hash), files()]).toEqual([null, {}]);
});

test("a file that the editor would damage is refused", async () => {
  const { ask } = await open({
    "latin.txt": Buffer.from([0x63, 0xe9]),
    "a.bin": "a\0b",
    "big.txt": "x".repeat(5_000_001),
  });
  await expect(ask("file.read", { path: "latin.txt" })).rejects.toThrow("not Unicode text");
  await expect(ask("file.read", { path: "a.bin" })).rejects.toThrow("not Unicode text");
  await expect(ask("file.read", { path: "big.txt" })).rejects.toThrow("over 5 MB");
});

test("completion puts names before paths, and leaves out what is ignored", async () => {
  const paths = ["src/Client.ts", "cli/main.ts", "src/public-link.ts", "src/old-cli.ts", "out/cli.js", "other.ts"];
  const { ask } = await open({ ...Object.fromEntries(paths.map((path) => [path, ""])), ".gitignore": "out/" });
  expect(await ask("file.find", { query: "CLI" })).toEqual([
    "src/Client.ts",
    "src/old-cli.ts",
    "cli/main.ts",
    "src/public-link.ts",
  ]);
  expect(await ask("file.find", { query: "(*" })).toEqual([]);
});

test("the branch is found from a subfolder and a worktree, and a switch is announced", async () => {
  const { ask, at, git, event, scratch } = await open({ "src/a.ts": "" }, true);
  expect(await ask("file.branch", { directory: at("src") })).toBe("main");
  git("switch", "-qc", "fix/door");
  await event("file.changed");
  git("worktree", "add", "-qb", "loft", join(scratch, "loft"));
  expect([await ask("file.branch"), await ask("file.branch", { directory: join(scratch, "loft") })]).toEqual([
    "fix/door",
    "loft",
  ]);
});

test("the preview serves only visible files of its folder, and only under its own name", async () => {
  const { ask, at } = await open({ "index.html": "home", "a b/index.html": "inner", ".env": "KEY=1" });
  symlinkSync("../home/.barn/config.json", at("out.json"));
  const { host, port } = new URL(await ask("preview.open", { target: "index.html" }));
  const status = (path, name = host) =>
    new Promise((resolve) =>
      get({ host: "127.0.0.1", port, path, headers: { host: name } }, (response) =>
        resolve(response.resume().statusCode),
      ),
    );
  expect(
    await Promise.all(["/", "/a%20b/", "/.env", "/out.json", "/..%2fhome/.gitconfig"].map((path) => status(path))),
  ).toEqual([200, 200, 404, 404, 404]);
  expect(await status("/", `localhost:${port}`)).toBe(403);
  expect(await ask("preview.open", { target: "5173" })).toBe("http://localhost:5173/");
  await expect(ask("preview.open", { target: "http://localhost.invalid/" })).rejects.toThrow("only files");
});

test("the files that hold provider keys are not read, even through a link", async () => {
  const { ask, at } = await open({ "~/auth.json": "{}" });
  symlinkSync("../home/.barn/config.json", at("notes.json"));
  for (const path of ["~/.barn/auth.json", "notes.json"])
    await expect(ask("file.read", { path })).rejects.toThrow("provider keys");
});
