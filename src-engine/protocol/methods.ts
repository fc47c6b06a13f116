// The table of everything that a host can ask of the engine.
import type * as z from "zod";
import type { ResultOf } from "./method.ts";
import { configMethods } from "./methods/config.ts";
import { doctorMethods } from "./methods/doctor.ts";
import { fileMethods } from "./methods/files.ts";
import { mcpMethods } from "./methods/mcp.ts";
import { memoryMethods } from "./methods/memory.ts";
import { projectMethods } from "./methods/projects.ts";
import { providerMethods } from "./methods/providers.ts";
import { queueMethods } from "./methods/queue.ts";
import { reviewMethods } from "./methods/review.ts";
import { runMethods } from "./methods/runs.ts";
import { sessionMethods } from "./methods/sessions.ts";
import { skillMethods } from "./methods/skills.ts";
import { toolboxMethods } from "./methods/toolbox.ts";
import { toolMethods } from "./methods/tools.ts";

/** Each key names the file in ../api that handles the group. */
export const groups = {
  config: configMethods,
  doctor: doctorMethods,
  files: fileMethods,
  mcp: mcpMethods,
  memory: memoryMethods,
  projects: projectMethods,
  providers: providerMethods,
  queue: queueMethods,
  review: reviewMethods,
  runs: runMethods,
  sessions: sessionMethods,
  skills: skillMethods,
  toolbox: toolboxMethods,
  tools: toolMethods,
};

type Joined<Union> = (Union extends unknown ? (part: Union) => void : never) extends (whole: infer Whole) => void
  ? Whole
  : never;
type Table = Joined<(typeof groups)[keyof typeof groups]>;

export const methods: Table = Object.assign({}, ...Object.values(groups));

export type MethodName = keyof Table;
/** As a caller writes it. */
export type Params<Name extends MethodName> = z.input<Table[Name]["input"]>;
/** As a handler gets it, with defaults filled in. */
export type Input<Name extends MethodName> = z.output<Table[Name]["input"]>;
export type Result<Name extends MethodName> = ResultOf<Table[Name]>;
