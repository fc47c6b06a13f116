import * as z from "zod";
import { method } from "../method.ts";
import {
  addressFields,
  type ConnectionReport,
  type DeviceCode,
  type ModelDetails,
  type ModelList,
  type ProviderList,
  type PullProgress,
  type UsageReport,
  wireFormats,
} from "../providers.ts";

const text = z.string().trim().min(1).max(8192);
const projectId = z.string().optional();
const id = text;
/** A folder whose trusted config counts too. It need not be a project that was opened. */
const directory = z.string().optional();
const ollamaModel = z.object({ provider: id.default("ollama"), model: text, directory });

/** A provider by id, a server by its address, or both. With neither, the provider of the default model. */
const attempt = z.object({
  id: id.optional(),
  directory,
  url: text.optional(),
  api: z.enum(wireFormats).optional(),
  key: text.regex(/^[!-~]+$/, "A key has no spaces or special characters. Copy it again.").optional(),
  awsKeys: z.object({ id: text, secret: text }).optional(),
  fields: z.partialRecord(z.enum(addressFields), text).default({}),
  /** The model to try, by its id at the provider. */
  model: text.optional(),
  seconds: z.number().positive().max(3600).optional(),
});

export const providerMethods = {
  /** Connected providers only. */
  "model.list": method(() => z.object({ projectId })).returns<ModelList>(),
  "model.info": method(() => z.object({ ref: text.optional(), projectId })).returns<ModelDetails>(),
  "model.setDefault": method(() => z.object({ ref: text })).returns<ModelDetails>(),
  /** Ends when the download does, with false if it was cancelled. */
  "model.pull": method(() => ollamaModel).returns<boolean>(),
  "model.cancelPull": method(() => ollamaModel).returns<void>(),
  "model.remove": method(() => ollamaModel).returns<void>(),

  "provider.list": method(() => z.object({ directory })).returns<ProviderList>(),
  /** Asked of the provider now. */
  "provider.models": method(() => z.object({ id, directory })).returns<ModelDetails[]>(),
  /** Lists the models, and asks one of them to call a tool. Saves nothing. */
  "provider.test": method(() => attempt).returns<ConnectionReport>(),
  /** The same test. What was given is saved if it passes. */
  "provider.connect": method(() => attempt).returns<ConnectionReport>(),
  "provider.disconnect": method(() => z.object({ id })).returns<void>(),
  /** Copies the keys that we lack from ByteBarn's auth.json, and gives their providers. */
  "provider.import": method(() => z.object({})).returns<string[]>(),
  "provider.startLogin": method(() => z.object({ id, clientId: text.optional() })).returns<DeviceCode>(),
  /** Ends on approval, or with false if the login was cancelled. */
  "provider.finishLogin": method(() => z.object({ id })).returns<boolean>(),
  "provider.cancelLogin": method(() => z.object({ id })).returns<void>(),

  "usage.report": method(() =>
    z.object({ projectId, days: z.int().min(1).max(366).default(30) }),
  ).returns<UsageReport>(),
};

export type ProviderEvent =
  /** A connection, or the models that one offers, changed. */
  { type: "providers.changed" } | { type: "model.pulling"; progress: PullProgress };
