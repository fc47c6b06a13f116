import * as z from "zod";
import description from "../../assets/tools/edit.md?raw";
import { BarnError } from "../protocol/errors.ts";
import { plural } from "../protocol/format.ts";
import { defineTool } from "./builtin.ts";
import { applyChange, changeAccess, type Change } from "./change.ts";
import { intendedPath } from "./missing.ts";
import { replaceText, rewriteText } from "./text-edit.ts";
import { splitMark } from "../support/encoding.ts";

const input = z.object({
  path: z.string().min(1),
  old_string: z.string(),
  new_string: z.string(),
  replace_all: z.boolean().optional(),
});

function editing({
  old_string: oldText,
  new_string: newText,
  replace_all: all = false,
}: z.output<typeof input>): Change {
  return (before, known, name) => {
    if (oldText === "") {
      if (before && splitMark(before).body.length > 0)
        throw new BarnError("failed", `old_string is empty, and ${name} is not. Quote the text to replace.`);
      return { bytes: rewriteText(before ?? Buffer.alloc(0), newText), summary: `Wrote ${name}.` };
    }
    if (!before) throw new BarnError("failed", `${name} does not exist. Use write to create it.`);
    if (known === "nothing") throw new BarnError("failed", `Read ${name} before you edit it.`);
    // An exact match replaces only what the agent quoted, so it is safe in a file that has changed.
    if (known === "outdated" && all)
      throw new BarnError("failed", `${name} has changed since you read it. Read it again first.`);
    const { bytes, count } = replaceText(before, oldText, newText, all);
    const note = known === "outdated" ? " Other parts of it have changed since you read it." : "";
    return { bytes, summary: `Edited ${name}${all ? ` in ${plural(count, "place")}` : ""}.${note}` };
  };
}

export const edit = defineTool({
  name: "edit",
  description,
  input,
  title: ({ path }) => path,
  access: (given, call) => changeAccess(call, intendedPath(call, given.path), editing(given)),
  run: (given, call) => applyChange(call, intendedPath(call, given.path), editing(given), false),
});
