import * as z from "zod";
import description from "../../assets/tools/write.md?raw";
import { BarnError } from "../protocol/errors.ts";
import { defineTool } from "./builtin.ts";
import { applyChange, changeAccess, type Change } from "./change.ts";
import { rewriteText } from "./text-edit.ts";

const UNSEEN = {
  nothing: "exists, and you have not read it. Read it first",
  outdated: "has changed since you read it. Read it again first",
  part: "has lines that you have not seen. Read all of it first, or use edit",
};

function writing(content: string): Change {
  return (before, known, name) => {
    if (!before) return { bytes: Buffer.from(content), summary: `Created ${name}.` };
    if (known !== "all" && !before.equals(Buffer.from(content)))
      throw new BarnError("failed", `${name} ${UNSEEN[known]}.`);
    return { bytes: rewriteText(before, content), summary: `Wrote ${name}.` };
  };
}

export const write = defineTool({
  name: "write",
  description,
  input: z.object({
    path: z
      .string()
      .min(1)
      .refine((path) => !path.endsWith("/"), "it names a folder"),
    content: z.string(),
  }),
  title: ({ path }) => path,
  access: ({ path, content }, call) => changeAccess(call, path, writing(content)),
  run: ({ path, content }, call) => applyChange(call, path, writing(content), true),
});
