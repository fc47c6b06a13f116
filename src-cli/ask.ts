// Puts the engine's questions to a terminal, one at a time.
import { createInterface } from "node:readline/promises";
import type { Client } from "../src-engine/protocol/client.ts";
import type { Answer, Question } from "../src-engine/protocol/questions.ts";
import { diffStyle, progress } from "./output.ts";

type Read = (prompt: string) => Promise<string>;

/** Asks until one of the keys is typed. Any longer text is a rejection, with that text as its comment. */
async function choose(read: Read, choices: [key: string, label: string, answer: Answer][]): Promise<Answer> {
  const all: typeof choices = [...choices, ["n", "no, or type what to do instead", { kind: "reject" }]];
  for (const [key, label] of all) progress(`  ${key}  ${label}`);
  for (;;) {
    const typed = (await read("> ")).trim();
    const key = { yes: "y", no: "n" }[typed.toLowerCase()] ?? typed.toLowerCase();
    const chosen = all.find(([own]) => own === key);
    if (chosen) return chosen[2];
    if (typed.length > 1) return { kind: "reject", comment: typed };
  }
}

async function put(question: Question, read: Read): Promise<Answer> {
  const who = question.sessionId === question.rootId ? question.agent : `${question.agent} (${question.description})`;
  if (question.kind === "choice") {
    progress(`\n${who} asks: ${question.question}`, "bold");
    question.options.forEach((option, at) => progress(`  ${at + 1}  ${option}`));
    const typed = (await read("> ")).trim();
    return typed ? { kind: "reply", text: question.options[Number(typed) - 1] ?? typed } : { kind: "reject" };
  }
  if (question.kind === "plan") {
    progress(process.stdout.isTTY ? "\nCarry out this plan?" : `\n${question.plan}\n\nCarry out this plan?`, "bold");
    return choose(read, [
      ["y", "yes, asking before each change", { kind: "approve", mode: "ask" }],
      ["f", "yes, in Full-auto", { kind: "approve", mode: "auto" }],
    ]);
  }
  progress(`\n${who} asks: ${question.title}`, "bold");
  progress(question.reason, "dim");
  if (question.command) progress(`$ ${question.command}`, "cyan");
  for (const line of question.diff?.trimEnd().split("\n") ?? []) progress(line, diffStyle(line));
  const rules = question.rules.join(", ");
  const choices: Parameters<typeof choose>[1] = [
    ["y", "yes, once", { kind: "allow", scope: "once" }],
    ["s", `for this session: ${rules}`, { kind: "allow", scope: "session" }],
    ["a", `always: ${rules}`, { kind: "allow", scope: "always" }],
  ];
  return choose(read, rules ? choices : choices.slice(0, 1));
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
