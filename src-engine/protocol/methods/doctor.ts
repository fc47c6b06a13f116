import * as z from "zod";
import { method } from "../method.ts";

export interface Finding {
  check: "git" | "shell" | "search" | "sandbox" | "config" | "providers" | "database";
  /** `warning`: Barnraiser works, but not all of it. */
  status: "ok" | "warning" | "failed";
  /** What was found, and for a fault, what to do. */
  text: string;
}

export const doctorMethods = {
  /** Changes nothing, and sends no prompt. */
  "doctor.run": method(() => z.object({ directory: z.string() })).returns<Finding[]>(),
};
