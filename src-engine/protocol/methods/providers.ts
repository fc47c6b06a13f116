import * as z from "zod";
import { method } from "../method.ts";
import type { ModelList } from "../providers.ts";

export const providerMethods = {
  /** Connected providers only. */
  "model.list": method(z.object({ projectId: z.string().optional() })).returns<ModelList>(),
};

export type ProviderEvent = { type: "providers.changed" };
