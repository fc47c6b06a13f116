// What a provider's error means for us: wait, shrink the history, or give up.

/** `refused`: the request itself is at fault, and may pass once it is changed. */
export type FailureKind = "transient" | "unreachable" | "overflow" | "refused" | "auth" | "quota" | "fatal";

export interface FailureDetails {
  status?: number;
  /** How long the server asks us to wait. */
  waitMs?: number;
  /** The true window, where an overflow tells it. */
  window?: number;
  /** The whole error, in which a refused field may be named. */
  raw?: string;
}

export class Failure extends Error {
  readonly kind: FailureKind;
  readonly details: FailureDetails;

  constructor(kind: FailureKind, message: string, details: FailureDetails = {}) {
    super(message);
    this.kind = kind;
    this.details = details;
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Undefined for text that is not JSON. */
export function tryJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

const anyOf = (...patterns: string[]): RegExp => new RegExp(patterns.join("|"), "i");

const overflow = anyOf(
  "(prompt|input)( is)? too long",
  "request_too_large",
  "exceed\\w* (the )?(\\w+ ){0,2}context (limit|window|size|length)",
  "context[_ ](length|window|size)[_ ](has been |limit )?exceeded",
  "maximum (context|prompt) length",
  "reduce the length of the messages",
  "token count.{0,30} exceeds the (maximum|limit)",
  "exceeded model token limit",
  "(longer|greater) than the (model's )?context length",
  "exceed_context_size",
  "exceeded this model context window",
);
const outOfCredit = anyOf(
  "insufficient[_ ](quota|balance|credit|funds)",
  "credit[_ ]balance",
  "billing_error",
  "spend_limit_reached",
  "exceeded_current_quota",
  "used all available credits",
  '"code":\\s*"?(1113|1308|3036)\\b',
  "request too large.*tokens per minute",
  "usage_limit_reached",
);
const busy = anyOf("rate[_ ]?limit", "too many (requests|tokens)", "throttl", "overloaded", "resource_exhausted");
/** The model wrote a call that the server could not read. Another try may do better. */
const badCall = anyOf("tool_use_failed", "error parsing tool call");
const windowSizes = [
  /"n_ctx":\s*(\d+)/,
  /> ([\d,]+)(?: maximum|\b)/,
  /(?:maximum (?:context|prompt) length is|limit of|token limit:?) ([\d,]+)/i,
  /(?:context (?:size|length)|tokens allowed|window limit) \(([\d,]+)/i,
  /with ([\d,]+) maximum context/i,
  /context length of (?:only )?([\d,]+)/i,
];
const statusOfType: Record<string, number> = {
  invalid_request_error: 400,
  invalid_prompt: 400,
  authentication_error: 401,
  invalid_api_key: 401,
  permission_error: 403,
  not_found_error: 404,
  model_not_found: 404,
};

/** The words in an error body, which each vendor nests in its own way. */
function wordsOf(body: unknown): string {
  if (typeof body === "string") return body;
  if (Array.isArray(body)) return wordsOf(body[0]);
  if (!isRecord(body)) return "";
  const words = ["error", "errors", "message", "Message", "detail", "msg"]
    .map((key) => wordsOf(body[key]))
    .find(Boolean);
  const cause = isRecord(body["metadata"]) ? wordsOf(body["metadata"]["raw"]) : "";
  return [words, cause].filter(Boolean).join(": ");
}

type Headers = Record<string, string | string[] | undefined>;

function waitOf(headers: Headers, raw: string): number | undefined {
  const [exact, after] = [headers["retry-after-ms"], headers["retry-after"]].map((value) =>
    value ? String(value) : undefined,
  );
  const given = [Number(exact), Number(after) * 1000, Date.parse(after ?? "") - Date.now()].find(Number.isFinite);
  if (given !== undefined) return Math.max(0, given);
  const span = /(?:(?:try again|retry) (?:in|after) |"retryDelay":\s*")((?:[\d.]+ ?(?:ms|[hms])[a-z]* ?)+)/i.exec(
    raw,
  )?.[1];
  const units: Record<string, number> = { ms: 1, mil: 1, s: 1000, m: 60_000, h: 3_600_000 };
  return span === undefined
    ? undefined
    : [...span.toLowerCase().matchAll(/([\d.]+) ?(ms|mil|[hms])/g)].reduce(
        (sum, [, size, unit = ""]) => sum + Number(size) * (units[unit] ?? 0),
        0,
      );
}

function kindOf(status: number, raw: string): FailureKind {
  // First, as this error quotes the model's call, which may hold any of the words below.
  if (badCall.test(raw)) return "transient";
  if (status === 402 || outOfCredit.test(raw)) return "quota";
  if (status === 429 || busy.test(raw)) return "transient";
  if (status === 413 || overflow.test(raw)) return "overflow";
  if (status === 401 || status === 403 || /API[_ ]key[_ ](not valid|invalid)/i.test(raw)) return "auth";
  if (status === 408 || status === 409 || (status >= 500 && status !== 501)) return "transient";
  return status === 400 || status === 422 ? "refused" : "fatal";
}

export function httpFailure(status: number, text: string, headers: Headers = {}): Failure {
  const raw = text.slice(0, 8000);
  const page = /^\s*</.test(raw) ? (/<title>([^<]*)/i.exec(raw)?.[1] ?? "a web page") : raw;
  const moved = headers["location"] && `moved to ${String(headers["location"])}`;
  const words = (moved || wordsOf(tryJson(text)) || page).replace(/\s+/g, " ").trim().slice(0, 600);
  const kind = kindOf(status, raw);
  const size = kind === "overflow" ? windowSizes.map((pattern) => pattern.exec(raw)?.[1]).find(Boolean) : undefined;
  const window = Number(size?.replaceAll(",", "")) || undefined;
  return new Failure(kind, words || "no reason given", { status, raw, window, waitMs: waitOf(headers, raw) });
}

/** An error that came inside a reply, under status 200. One of no known sort is taken for the server's fault. */
export function streamFailure(error: unknown): Failure {
  const { code, status, type } = isRecord(error) ? error : {};
  const given = [code, status].map(Number).find((value) => value >= 400 && value < 600);
  return httpFailure(
    given ?? statusOfType[String(code)] ?? statusOfType[String(type)] ?? 500,
    JSON.stringify({ error }),
  );
}
