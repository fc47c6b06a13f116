import * as z from "zod";
import type { Library } from "../library.ts";
import { method } from "../method.ts";

export const configMethods = {
  /** Without a project: the built-in and the user's own. */
  "library.get": method(z.object({ projectId: z.string().optional() })).returns<Library>(),
};
