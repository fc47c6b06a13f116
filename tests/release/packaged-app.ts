// The unpacked Linux app. Build it first: npm run package -- --linux dir.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "@playwright/test";
import { appRoot, electronFlags } from "../support/window.ts";
import type { Yard } from "../support/yard.ts";

export const unpacked = join(appRoot, "dist/linux-unpacked");
export const program = join(unpacked, "barnraiser");

/** Starts it as a launcher would: with no terminal, and a bare PATH. The fuses leave only the page open to a test. */
export async function openPackaged(yard: Yard, flags: string[] = []) {
  const { DISPLAY, XAUTHORITY } = process.env;
  const env = { ...yard.env, DISPLAY, XAUTHORITY, PATH: "/usr/bin:/bin", SHELL: "/bin/bash" };
  const args = [...electronFlags, "--remote-debugging-port=0", ...flags, yard.project];
  const child = spawn(program, args, { cwd: "/", env, stdio: ["ignore", "ignore", "pipe"] });
  const exited = once(child, "exit");
  const address = await new Promise<string>((resolve, reject) => {
    const said: string[] = [];
    createInterface(child.stderr)
      .on("line", (line) => (said.push(line), /ws:\S+/.test(line) && resolve(/ws:\S+/.exec(line)![0])))
      .on("close", () => reject(new Error(said.join("\n"))));
  });
  const [context] = (await chromium.connectOverCDP(address)).contexts();
  const page = context.pages()[0] ?? (await context.waitForEvent("page"));
  return { page, [Symbol.asyncDispose]: async () => void (child.kill(), await exited) };
}
