/** `usage` and `config` make `barn` exit with 2, the others with 1. `no_model` is a `config` fault with a screen of its own. */
export type ErrorCode = "usage" | "config" | "no_model" | "failed" | "internal";

/** A failure that the user can act on. Its message says what happened and what to do next. */
export class BarnError extends Error {
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string) {
    super(message);
    this.name = "BarnError";
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
