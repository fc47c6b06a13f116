// The table of everything that a host can ask of the engine. Handlers are in ../api, in files of the same names.
import type * as z from "zod";
import { configMethods } from "./methods/config.ts";
import { fileMethods } from "./methods/files.ts";
import { providerMethods } from "./methods/providers.ts";
import { runMethods } from "./methods/runs.ts";
import { sessionMethods } from "./methods/sessions.ts";
import { toolMethods } from "./methods/tools.ts";

export const methods = {
  ...configMethods,
  ...fileMethods,
  ...providerMethods,
  ...runMethods,
  ...sessionMethods,
  ...toolMethods,
};

type Table = typeof methods;
export type MethodName = keyof Table;
/** As a caller writes it. */
export type Params<Name extends MethodName> = z.input<Table[Name]["input"]>;
/** As a handler gets it, with defaults filled in. */
export type Input<Name extends MethodName> = z.output<Table[Name]["input"]>;
export type Result<Name extends MethodName> = Required<Table[Name]>["result"];
