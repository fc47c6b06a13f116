// The built `barn` in a real pseudo-terminal, read through a terminal emulator.
import { spawn } from "@lydell/node-pty";
import xterm from "@xterm/headless";
import { barnEntry } from "./cli.ts";
import type { Yard } from "./yard.ts";

export const keys = {
  enter: "\r",
  escape: "\x1b",
  tab: "\t",
  up: "\x1b[A",
  down: "\x1b[B",
  left: "\x1b[D",
  backspace: "\x7f",
  ctrlC: "\x03",
  newline: "\n",
};
export const pasted = (text: string) => `\x1b[200~${text}\x1b[201~`;

/** `after` is a shell command that runs in the same terminal once `barn` has ended. */
export function openTerminal(
  yard: Pick<Yard, "project" | "env">,
  args: string[] = [],
  { cols = 90, rows = 30, env = {}, after = "" } = {},
) {
  const terminal = new xterm.Terminal({ cols, rows, allowProposedApi: true, scrollback: 5000 });
  const argv = [
    "-c",
    after ? `"$@"; code=$?; ${after}; exit $code` : 'exec "$@"',
    "sh",
    process.execPath,
    barnEntry,
    ...args,
  ];
  const pty = spawn("/bin/sh", argv, {
    cols,
    rows,
    cwd: yard.project,
    env: { ...yard.env, TERM: "xterm-256color", ...env },
  });
  const changed = new EventTarget();
  let raw = "";
  pty.onData((data) => {
    raw += data;
    terminal.write(data, () => changed.dispatchEvent(new Event("drawn")));
  });
  let running = true;
  const exited = new Promise<number>((resolve) => pty.onExit(({ exitCode }) => resolve(exitCode))).finally(
    () => (running = false),
  );

  /** The scrollback and the screen. */
  function text() {
    const { active } = terminal.buffer;
    return Array.from({ length: active.length }, (_, row) => active.getLine(row)!.translateToString(true))
      .join("\n")
      .trimEnd();
  }

  return {
    terminal,
    exited,
    text,
    pid: pty.pid,
    raw: () => raw,
    type: (...pieces: string[]) => pty.write(pieces.join("")),
    resize(width: number, height: number) {
      terminal.resize(width, height);
      pty.resize(width, height);
    },
    /** Waits until the text matches. */
    see: (expected: string | RegExp) =>
      new Promise<void>((resolve, reject) => {
        const timer = setTimeout(() => reject(new Error(`Never saw ${expected} in:\n${text()}`)), 20_000);
        const check = () => {
          if (typeof expected === "string" ? !text().includes(expected) : !expected.test(text())) return;
          clearTimeout(timer);
          changed.removeEventListener("drawn", check);
          resolve();
        };
        changed.addEventListener("drawn", check);
        check();
      }),
    async [Symbol.asyncDispose]() {
      if (running) pty.kill();
      await exited;
    },
  };
}
