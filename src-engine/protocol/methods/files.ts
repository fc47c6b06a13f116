export const fileMethods = {};

export type FileEvent = never;
