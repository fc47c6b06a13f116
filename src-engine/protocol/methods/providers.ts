export const providerMethods = {};

export type ProviderEvent = never;
