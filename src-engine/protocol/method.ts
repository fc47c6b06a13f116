import type * as z from "zod";

export interface Method<Input extends z.ZodType, Result> {
  input: Input;
  /** Carries the result's type. It never holds a value. */
  result?: [Result];
}

export type ResultOf<Entry> = Entry extends Method<z.ZodType, infer Result> ? Result : never;

export function method<Input extends z.ZodType>(input: Input): { returns<Result>(): Method<Input, Result> } {
  return { returns: () => ({ input }) };
}
