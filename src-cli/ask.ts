// Puts the engine's questions to a terminal, one at a time.
import { createInterface } from "node:readline/promises";
import type { Client } from "../src-engine/protocol/client.ts";
import type { Answer, Question } from "../src-engine/protocol/questions.ts";
import { progress } from "./output.ts";
import { answerFrom, choicesOf, questionLines } from "./questions.ts";

async function put(question: Question, read: (prompt: string) => Promise<string>): Promise<Answer> {
  process.stderr.write(`\n${questionLines(question, process.stderr).join("\n")}\n`);
  for (const { key, label } of choicesOf(question)) progress(`  ${key}  ${label}`);
  for (;;) {
    const answer = answerFrom(question, await read("> "));
    if (answer) return answer;
  }
}

/** `onBusy` tells when a question is on screen, so that progress can wait. Returns the function that stops asking. */
export function answerOnTerminal(client: Client, onBusy: (busy: boolean) => void): () => void {
  const open = new Map<string, AbortController>();
  let queue = Promise.resolve();

  async function ask(question: Question, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    onBusy(true);
    const terminal = createInterface({ input: process.stdin, output: process.stderr });
    terminal.on("SIGINT", () => process.emit("SIGINT", "SIGINT"));
    // Ctrl+D, or a question that was settled meanwhile, ends the reading.
    const answer = await put(question, (prompt) => terminal.question(prompt, { signal })).catch((): Answer => ({
      kind: "reject",
    }));
    terminal.close();
    onBusy(false);
    if (signal.aborted) return;
    await client.call("question.answer", { questionId: question.id, answer });
    // A grant may settle the next question.
    await new Promise(setImmediate);
  }

  return client.subscribe((event) => {
    if (event.type === "question.settled") {
      open.get(event.questionId)?.abort();
      open.delete(event.questionId);
    } else if (event.type === "question.asked") {
      const controller = new AbortController();
      open.set(event.question.id, controller);
      queue = queue.then(() => ask(event.question, controller.signal));
    }
  });
}
