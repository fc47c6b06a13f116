// Path and shell logic for Windows and macOS, which can be tried anywhere. It is no stand-in for a run on either.
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { locate } from "../../src-engine/permissions/places.ts";
import { seatbeltProfile } from "../../src-engine/permissions/sandbox.ts";
import { findBash } from "../../src-engine/tools/environment.ts";

const installed = vi.hoisted(() => new Set<string>());
vi.mock("node:path", async (original) => (await original<typeof import("node:path")>()).win32);
vi.mock("node:fs", async (original) => ({ ...(await original<object>()), existsSync: (path) => installed.has(path) }));

describe("Windows", () => {
  const platform = process.platform;
  beforeAll(() => void Object.defineProperty(process, "platform", { value: "win32" }));
  afterAll(() => void Object.defineProperty(process, "platform", { value: platform }));
  const grounds = { root: "C:\\Users\\Ann\\shop", home: { dir: "", userDir: "C:\\Users\\Ann", env: {} } };

  test.each([
    "src/a.ts",
    "src\\a.ts",
    "C:\\Users\\Ann\\shop\\src\\a.ts",
    "c:/users/ann/shop/src/a.ts",
    "/c/Users/Ann/shop/src/a.ts",
    "~/shop/src/a.ts",
  ])("rules know %s as src/a.ts", (path) => {
    expect(locate(grounds, path)).toMatchObject({ inside: true, name: "src/a.ts" });
  });

  test.each([
    ["..\\shop-2\\a.ts", "C:/Users/Ann/shop-2/a.ts"],
    ["D:\\Users\\Ann\\shop\\a.ts", "D:/Users/Ann/shop/a.ts"],
    ["/d/a.ts", "d:/a.ts"],
  ])("%s is outside the project", (path, name) => {
    expect(locate(grounds, path)).toMatchObject({ inside: false, name });
  });

  test("commands get the bash of Git for Windows, and never WSL's", () => {
    const env = { Path: "C:\\Windows\\System32;D:\\Tools\\Git\\cmd" };
    installed.add("C:\\Windows\\System32\\bash.exe");
    expect(() => findBash(env)).toThrow("Install Git for Windows");
    installed.add("C:\\Program Files\\Git\\bin\\bash.exe");
    expect(findBash(env)).toBe("C:\\Program Files\\Git\\bin\\bash.exe");
    installed.add("D:\\Tools\\Git\\bin\\bash.exe");
    expect(findBash(env)).toBe("D:\\Tools\\Git\\bin\\bash.exe");
  });
});

test("on macOS a deeper place is ruled on later, which in Seatbelt wins, and a quote in a path stays text", () => {
  const mounts = [
    { path: '/Users/ann/my "shop"', access: "write" },
    { path: '/Users/ann/my "shop"/.git/hooks', access: "read" },
  ] as const;

  expect(seatbeltProfile([...mounts], true).match(/\(\w+ file-write\*.*/g)).toEqual([
    "(deny file-write*)",
    '(allow file-write* (subpath "/dev"))',
    String.raw`(allow file-write* (subpath "/Users/ann/my \"shop\""))`,
    String.raw`(deny file-write* (subpath "/Users/ann/my \"shop\"/.git/hooks"))`,
  ]);
  expect(seatbeltProfile([], false)).toContain("(deny network");
});
