// A goal whose workers stay at what they are doing, for looking at the stage.
import { task } from "./crew.ts";
import { byPrompt, callsTool, callsTools, never, says, type Step } from "./scripted-model.ts";

export const thinks: Step[] = [{ text: "Hm.", hold: never }];
export const hammers: Step[] = [callsTool("bash", { command: "sleep 600" })];

const agents = ["general", "tester", "explore", "reviewer", "research"];

/** `/goal raise` starts this many workers: thinking, at the shell and done, in turn, unless `steps` says otherwise. */
export function busyCrew(count: number, steps = [thinks, hammers, [says("Done.")]]) {
  const names = Array.from({ length: count }, (_, index) => `Raise wall number ${index + 1}`);
  const tasks = names.map((name, index) => task(name, { id: `w${index}`, agent: agents[index % agents.length] }));
  const scripts = names.map((name, index) => [`<${name}>`, steps[index % steps.length]]);
  return byPrompt({ ...Object.fromEntries(scripts), raise: [callsTools(...tasks)] });
}

export const busyConfig = { permission: { bash: { allow: ["sleep *"] } }, goal: { parallel: 32 } };
