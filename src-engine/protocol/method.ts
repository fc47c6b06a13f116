import type * as z from "zod";

export interface Method<Input extends z.ZodType, Result> {
  readonly input: Input;
  /** Carries the result's type. It never holds a value. */
  result?: [Result];
}

export type ResultOf<Entry> = Entry extends Method<z.ZodType, infer Result> ? Result : never;

/** A schema takes time to make, and most starts call few methods, so each is made at its first use. */
export function method<Input extends z.ZodType>(make: () => Input): { returns<Result>(): Method<Input, Result> } {
  let input: Input | undefined;
  return {
    returns: () => ({
      get input() {
        return (input ??= make());
      },
    }),
  };
}
