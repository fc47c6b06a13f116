// How the engine's questions read, and are answered, on a terminal.
import type { Answer, Question } from "../src-engine/protocol/questions.ts";
import { diffStyle, paint, printable, type Style } from "./output.ts";

export interface Choice {
  key: string;
  label: string;
  answer: Answer;
}

export function questionLines(question: Question, stream: NodeJS.WriteStream): string[] {
  const line = (text: string, style: Style | undefined): string =>
    style ? paint(style, printable(text), stream) : printable(text);
  const who = question.sessionId === question.rootId ? question.agent : `${question.agent} (${question.description})`;
  if (question.kind === "choice") return [line(`${who} asks: ${question.question}`, "bold")];
  // On a terminal the plan has just been shown, as the agent's answer.
  if (question.kind === "plan")
    return [...(process.stdout.isTTY ? [] : [printable(question.plan)]), line("Carry out this plan?", "bold")];
  return [
    line(`${who} asks: ${question.title}`, "bold"),
    line(question.reason, "dim"),
    ...(question.command ? [line(`$ ${question.command}`, "cyan")] : []),
    ...(question.diff?.trimEnd().split("\n") ?? []).map((text) => line(text.replace(/\r$/, ""), diffStyle(text))),
  ];
}

export function choicesOf(question: Question): Choice[] {
  if (question.kind === "choice")
    return question.options.map((text, at) => ({ key: String(at + 1), label: text, answer: { kind: "reply", text } }));
  const no: Choice = { key: "n", label: "No, or type what to do instead", answer: { kind: "reject" } };
  if (question.kind === "plan") {
    return [
      { key: "y", label: "Yes, asking before each change", answer: { kind: "approve", mode: "ask" } },
      { key: "f", label: "Yes, in Full-auto", answer: { kind: "approve", mode: "auto" } },
      no,
    ];
  }
  const rules = question.rules.join(", ");
  const wider: Choice[] = [
    { key: "s", label: `For this session: ${rules}`, answer: { kind: "allow", scope: "session" } },
    { key: "a", label: `Always: ${rules}`, answer: { kind: "allow", scope: "always" } },
  ];
  return [{ key: "y", label: "Yes, once", answer: { kind: "allow", scope: "once" } }, ...(rules ? wider : []), no];
}

/** Text that is no choice's key is a reply, or a rejection with that text as its comment. A stray key is nothing. */
export function answerFrom(question: Question, typed: string): Answer | undefined {
  const text = typed.trim();
  const key = text.toLowerCase().replace(/^(y)es$|^(n)o$/, "$1$2");
  const chosen = choicesOf(question).find((choice) => choice.key === key);
  if (chosen) return chosen.answer;
  if (question.kind === "choice") return text ? { kind: "reply", text } : undefined;
  return text.length > 1 ? { kind: "reject", comment: text } : undefined;
}
