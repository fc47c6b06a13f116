// Sees to it that no process group outlives the engine, even one that is killed. POSIX only.
import { spawn } from "node:child_process";
import type { Socket } from "node:net";

/** Hears of each process group as it starts (+) and ends (-). Its input ends when the engine does, however that dies. */
const REAPER = `groups=" "
while read -r change id; do
  case "$change$groups" in
    +*) groups="$groups-$id " ;;
    *" -$id "*) groups="\${groups%% -$id *} \${groups#* -$id }" ;;
  esac
done
kill -s KILL -- $groups`;

/**
 * Goes before a command that has the reaper's input as descriptor 3. The command reports itself, and holds that input
 * open until it has, so no moment of a crash can miss it.
 */
export const REPORT_AND_RUN = ["/bin/sh", "-c", 'echo "+ $$" >&3; exec "$@" 3>&-', "sh"];

export function signalAll(ids: number[], signal: NodeJS.Signals): void {
  for (const id of ids) {
    try {
      process.kill(id, signal);
    } catch {
      // It has ended already.
    }
  }
}

/** Whether the work ended in time. */
export async function within(ms: number, work: Promise<unknown>): Promise<boolean> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<boolean>((resolve) => (timer = setTimeout(resolve, ms, false)));
  return Promise.race([work.then(() => true), late]).finally(() => clearTimeout(timer));
}

export class Reaper {
  #input: Socket | undefined;

  /** Write `- PID` to it once a group has ended. */
  input(): Socket {
    if (this.#input?.writable) return this.#input;
    const child = spawn("/bin/sh", ["-c", REAPER], {
      cwd: "/",
      env: {},
      detached: true,
      stdio: ["pipe", "ignore", "ignore"],
    });
    child.on("error", () => {}).unref();
    this.#input = (child.stdin as Socket).on("error", () => {}).unref();
    return this.#input;
  }

  close(): void {
    this.#input?.end();
    this.#input = undefined;
  }
}
