// Shorthand for scripting goals.
import { call, callsTool, callsTools, says } from "./scripted-model.ts";

/** A task whose prompt is its name, by which `byPrompt` finds its script. */
export const task = (name: string, more: Record<string, unknown> = {}) =>
  call("task", { agent: "general", description: name, id: name, prompt: `<${name}>`, ...more });

export const pins = (...commands: string[]) => callsTool("checks", { commands });
export const runs = (command: string) => callsTool("bash", { command });
export const writes = (path: string, content: string) => [
  callsTool("write", { path, content }),
  says(`Wrote ${path}.`),
];
export const edits = (path: string, old_string: string, new_string: string) =>
  callsTools(call("read", { path }), call("edit", { path, old_string, new_string }));

/** Steps that wait until `count` agents have reached them. */
export function meeting(count: number) {
  const { promise, resolve } = Promise.withResolvers<void>();
  let arrived = 0;
  return (reply = says("done")) =>
    async () => {
      if (++arrived === count) resolve();
      await promise;
      return reply;
    };
}
