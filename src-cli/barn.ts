#!/usr/bin/env node
// Kept tiny, and within what Node 20 can parse: an old Node must get as far as finding a newer one.
import { join } from "node:path";
import { version } from "../package.json";
import { findHome } from "../src-engine/support/home.ts";
import { cacheCode } from "./code-cache.ts";

const args = process.argv.slice(2);

if (args[0] === "--version" || args[0] === "-V") {
  console.log(version);
} else if (Number.parseInt(process.versions.node) < 24) {
  void import("./newer-node.ts").then(({ relaunch }) => relaunch(import.meta.url, args));
} else {
  const home = findHome(process.env).dir;
  // Not in the temporary folder, where a sandboxed command could plant code for the next start.
  cacheCode(import.meta.filename, join(home, "cache", "code"), /^[a-z]{1,12}$/.exec(args[0] ?? "")?.[0] ?? "barn");
  void import("./main.ts").then(({ main }) => main(args, version));
}
