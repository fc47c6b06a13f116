// What an adapter for a wire format provides.
import type { Thinking } from "../../protocol/library.ts";
import type { Reasoning } from "../catalog.ts";
import type { Draft } from "../draft.ts";
import type { Target } from "../models.ts";
import type { ModelRequest } from "../types.ts";

/** A request, as it will be put to one model. */
export interface Ask extends Omit<ModelRequest, "model" | "maxOutput"> {
  target: Target;
  stream: boolean;
  /** The output limit, or undefined to leave it to the server. */
  limit: number | undefined;
  /** What this model has refused before, or needs: see ../lessons.ts. */
  lessons: ReadonlySet<string>;
}

export interface WireRequest {
  url: string;
  headers?: Record<string, string>;
  /** Fields that the request cannot do without. */
  fields: object;
  /** Fields that are dropped if the server refuses them. */
  extras: object;
  /** The history: the name of its field, and its items as JSON with a comma after each run of them. */
  list: [name: string, items: Buffer[]];
}

export interface Wire {
  request(ask: Ask): WireRequest;
  /** Gives a function that takes each event, or a whole reply, and returns true once no more will come. */
  reader(draft: Draft): (event: unknown) => boolean | void;
}

/** The effort nearest to a level that a model takes. Undefined where there is nothing to send. */
export function effortOf(level: Thinking | undefined, reasoning: Reasoning | null | undefined): string | undefined {
  if (!level || reasoning === null) return undefined;
  if (!reasoning) return level === "off" ? "none" : level;
  const { efforts, off } = reasoning;
  if (level === "off") return off ?? efforts[0];
  return efforts.includes(level) ? level : efforts.at(level === "low" ? 0 : -1);
}

export function samplingOf({ target, temperature, topP }: Ask): { temperature?: number; top_p?: number } {
  return target.facts.fixedSampling || target.connection.quirks.fixedSampling ? {} : { temperature, top_p: topP };
}

export const dataUrl = ({ mime, data }: { mime: string; data: string }): string => `data:${mime};base64,${data}`;

/** Some providers refuse an empty result. */
export const resultText = ({ text }: { text: string }): string => (text.trim() ? text : "(no output)");

/** Providers want an object with properties at a schema's root, and no choice of shapes there. */
export function rootSchema(schema: Record<string, unknown>): Record<string, unknown> & { type: "object" } {
  const { $schema: _dialect, anyOf, oneOf, allOf, ...rest } = schema;
  const shapes = [anyOf, oneOf, allOf, schema].flat() as ({ properties?: object } | undefined)[];
  return { ...rest, type: "object", properties: Object.assign({}, ...shapes.map((shape) => shape?.properties)) };
}
