// Providers, models and what they cost, as hosts see them. No key or token appears here.
import type { Usage } from "./chat.ts";

export const wireFormats = ["openai", "responses", "anthropic", "ollama"] as const;
export type WireFormat = (typeof wireFormats)[number];

/** The parts of an address that differ from user to user. */
export const addressFields = ["region", "account_id", "gateway_id", "resource"] as const;
export type AddressField = (typeof addressFields)[number];

export interface ModelInfo {
  /** `provider/id`. */
  ref: string;
  provider: string;
  providerLabel: string;
  id: string;
  /** The window, in tokens. */
  context: number;
  /** Dollars per million tokens, or null where unknown. */
  costIn: number | null;
  costOut: number | null;
  vision: boolean;
  local: boolean;
}

export interface ModelList {
  models: ModelInfo[];
  /** Null when nothing is connected. */
  default: string | null;
}

export interface ModelDetails extends ModelInfo {
  maxOutput: number;
  /** Null where neither the server nor the catalog says. */
  tools: boolean | null;
  thinking: boolean | null;
  images: boolean | null;
  /** `assumed`: nothing gave the window, so set it in config. */
  contextSource: "config" | "server" | "catalog" | "assumed";
  /** For a model on Ollama. */
  installed: InstalledModel | null;
}

export const windowSources: Record<ModelDetails["contextSource"], string> = {
  config: "set in config",
  server: "from the server",
  catalog: "from the catalog",
  assumed: "assumed",
};

export interface InstalledModel {
  id: string;
  bytes: number;
  parameters: string;
  quantization: string;
  /** Set while it is in memory. Under 1, part of it runs on the CPU. */
  gpuShare: number | null;
}

export interface ProviderInfo {
  id: string;
  label: string;
  kind: "cloud" | "server" | "custom";
  api: WireFormat;
  /** Empty while a field is missing. */
  baseUrl: string;
  local: boolean;
  /** `found`: a server that is running here and not connected. `unreachable`: connected, and not answering. */
  status: "connected" | "found" | "unreachable" | "off";
  /** Where its key comes from, in words. */
  keySource: string | null;
  /** The environment variable that can hold its key. */
  keyVariable: string | null;
  fields: { key: AddressField; label: string; value: string }[];
  /** Null where there is no web login. */
  login: "ready" | "needs_client_id" | null;
  /** It takes AWS access keys, or the AWS credential chain. */
  aws: boolean;
}

export interface ProviderList {
  providers: ProviderInfo[];
  /** Keys in ByteBarn's auth.json that we lack. */
  importable: { path: string; providers: string[] } | null;
  /** Providers that the project's config describes, and that wait for trust. */
  untrusted: string[];
  /** Downloads under way. */
  pulls: PullProgress[];
}

export interface ConnectionReport {
  provider: string;
  label: string;
  baseUrl: string;
  ok: boolean;
  /** What went wrong and what to do. With `ok`, something that is worth knowing. */
  problem: string | null;
  modelCount: number;
  /** The model that was asked to call a tool. */
  model: ModelDetails | null;
  /** Null when no model answered. */
  callsTools: boolean | null;
  ms: number;
}

export interface DeviceCode {
  code: string;
  url: string;
}

export interface PullProgress {
  provider: string;
  model: string;
  status: string;
  /** Bytes, over all the layers seen so far. */
  completed: number;
  total: number;
}

export interface UsageTotal extends Usage {
  requests: number;
  /** Dollars, for the requests that have a price. Null when none has. */
  cost: number | null;
  /** Requests with no known price. */
  unpriced: number;
}

export interface UsageRow extends UsageTotal {
  key: string;
  label: string;
}

export interface UsageReport {
  total: UsageTotal;
  /** Every local day of the period, oldest first, keyed `YYYY-MM-DD`. */
  days: UsageRow[];
  /** These three have the dearest first. A session includes its subagents. */
  models: UsageRow[];
  agents: UsageRow[];
  sessions: UsageRow[];
}

export function formatPrice({ costIn, costOut }: Pick<ModelInfo, "costIn" | "costOut">): string {
  if (costIn === null || costOut === null) return "price unknown";
  const dollars = (amount: number): string => `$${Number(amount.toPrecision(3))}`;
  return costIn + costOut === 0 ? "free" : `${dollars(costIn)} / ${dollars(costOut)}`;
}

export function formatSize(bytes: number): string {
  return bytes < 1e9 ? `${Math.ceil(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
