import * as z from "zod";
import description from "../../assets/tools/todowrite.md?raw";
import { plural } from "../protocol/format.ts";
import { defineTool } from "./builtin.ts";
import { success } from "./tool.ts";

const todo = z.object({
  content: z.string().min(1),
  status: z.enum(["pending", "in_progress", "completed"]).default("pending"),
});

export const todowrite = defineTool({
  name: "todowrite",
  description,
  input: z.object({ todos: z.array(todo).refine((todos) => todos.length <= 200, "a list holds 200 at most") }),
  title: ({ todos }) => todos.find(({ status }) => status === "in_progress")?.content ?? plural(todos.length, "todo"),
  async run({ todos }, { context }) {
    context.setTodos(todos);
    return success(`${todos.filter(({ status }) => status === "completed").length} of ${todos.length} completed.`);
  },
});
