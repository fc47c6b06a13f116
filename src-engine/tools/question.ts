import * as z from "zod";
import description from "../../assets/tools/question.md?raw";
import { defineTool } from "./builtin.ts";
import { success } from "./tool.ts";

export const question = defineTool({
  name: "question",
  description,
  input: z.object({ question: z.string().min(1), options: z.array(z.string()).default([]) }),
  title: (input) => input.question,
  async run(input, { context }) {
    const answer = await context.ask({ kind: "choice", ...input });
    const text = answer?.kind === "reply" ? answer.text : answer?.kind === "reject" ? answer.comment : undefined;
    if (text?.trim()) return success(`The user answered: ${text}`);
    return { status: "refused", output: "Nobody answered. Choose for yourself, and say what you assumed." };
  },
});
