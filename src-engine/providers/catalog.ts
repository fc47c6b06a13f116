// What is known about a model without asking its provider, and what its tokens cost.
import type { Usage } from "../protocol/chat.ts";
import type { WireFormat } from "../protocol/providers.ts";

/** Dollars per million tokens. */
export type Rates = Usage;

export interface Price extends Rates {
  /** Rates for a whole request whose prompt is longer than `above`, in rising order. */
  tiers?: (Rates & { above: number })[];
}

export interface Reasoning {
  /** The efforts that it takes, in rising order. */
  efforts: string[];
  /** The effort that turns reasoning off, if one does. */
  off?: string;
  /** Messages: it takes an effort in place of a budget. */
  adaptive?: boolean;
  /** Chat: `thinking: {type}` turns it on and off. */
  toggle?: boolean;
  /** Chat: every assistant message must hold `reasoning_content`. */
  alwaysReplayed?: boolean;
}

/** Any of these may be unknown. */
export interface Facts {
  context?: number;
  maxOutput?: number;
  vision?: boolean;
  tools?: boolean;
  api?: WireFormat;
  price?: Price;
  /** Null: it is known not to reason. */
  reasoning?: Reasoning | null;
  /** It refuses a temperature. */
  fixedSampling?: boolean;
  /** A local server passes it on to a cloud. */
  remote?: boolean;
  /** LM Studio has yet to load it, and so to fix its window. */
  unloaded?: boolean;
}

export type Catalog = ReadonlyMap<string, ReadonlyMap<string, Facts>>;

let catalog: Promise<Catalog> | undefined;

/** Facts by provider and model id. */
export function loadCatalog(): Promise<Catalog> {
  return (catalog ??= import("../../assets/catalog.json?raw").then(({ default: text }) => {
    const { providers } = JSON.parse(text) as { providers: Record<string, Record<string, Facts>> };
    const complete = ([id, facts]: [string, Facts]): [string, Facts] => [
      id,
      { reasoning: null, tools: true, ...facts },
    ];
    return new Map(
      Object.entries(providers).map(([id, models]) => [id, new Map(Object.entries(models).map(complete))]),
    );
  }));
}

export function costOf(price: Price | undefined, usage: Usage): number | null {
  if (!price) return null;
  const prompt = usage.input + usage.cacheRead + usage.cacheWrite;
  const rates = price.tiers?.findLast(({ above }) => prompt > above) ?? price;
  return (
    (usage.input * rates.input +
      usage.output * rates.output +
      usage.cacheRead * rates.cacheRead +
      usage.cacheWrite * rates.cacheWrite) /
    1e6
  );
}
