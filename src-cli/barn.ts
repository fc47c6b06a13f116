#!/usr/bin/env node
// Kept tiny, and within what Node 20 can parse: an old Node must get as far as finding a newer one.
import module from "node:module";
import { version } from "../package.json";

const args = process.argv.slice(2);

if (args[0] === "--version" || args[0] === "-V") {
  console.log(version);
} else if (Number.parseInt(process.versions.node) < 24) {
  void import("./newer-node.ts").then(({ relaunch }) => relaunch(import.meta.url, args));
} else {
  module.enableCompileCache();
  void import("./main.ts").then(({ main }) => main(args, version));
}
