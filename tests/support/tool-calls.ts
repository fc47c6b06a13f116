// Plays tool calls through the real engine, one a reply, and gives what came of each.
import { openBarn, type BarnOptions } from "./barn.ts";
import { callsTool, says, scriptedModel, type Reply } from "./scripted-model.ts";

export async function openWorkbench(options: Omit<BarnOptions, "model"> = {}) {
  const replies: Reply[] = [];
  const model = await scriptedModel(() => replies.shift() ?? says("done"));
  const barn = await openBarn({ ...options, model });
  const play = async (name: string, input: Record<string, unknown>) => {
    replies.push(callsTool(name, input));
    await barn.prompt("Go on.");
    return (await barn.messages()).flatMap(({ parts }) => parts.filter((part) => part.type === "tool")).at(-1)!;
  };
  const closeBarn = barn[Symbol.asyncDispose];
  return Object.assign(barn, {
    model,
    replies,
    use: play,
    bash: (command: string, more = {}) => play("bash", { command, ...more }),
    async [Symbol.asyncDispose]() {
      await closeBarn();
      await model.close();
    },
  });
}
