export const toolMethods = {};

export type ToolEvent = never;
