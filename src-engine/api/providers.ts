import type { Settings } from "../config/setup.ts";
import type { providerMethods } from "../protocol/methods/providers.ts";
import { usageReport } from "../store/usage-report.ts";
import { type Handlers, projectPath, type Services } from "./services.ts";

export default function handlers(services: Services): Handlers<typeof providerMethods> {
  const { providers, configs, store } = services;
  const accounts = providers.accounts();
  const settingsOf = async (projectId: string | undefined): Promise<Settings> =>
    (await configs.load(projectId ? projectPath(services, projectId) : null)).settings;
  return {
    "model.list": async ({ projectId }) => (await accounts).modelList(await settingsOf(projectId)),
    async "model.info"({ ref, projectId }) {
      const settings = await settingsOf(projectId);
      return (await accounts).modelInfo(settings, (await providers.resolve(settings, ref)).ref);
    },
    "model.setDefault": async ({ ref }) => (await accounts).setDefault(ref),
    "model.pull": async ({ provider, model, directory }) => (await accounts).pull(provider, model, directory),
    "model.cancelPull": async ({ provider, model }) => (await accounts).cancelPull(provider, model),
    "model.remove": async ({ provider, model, directory }) => (await accounts).remove(provider, model, directory),
    "provider.list": async ({ directory }) => (await accounts).list(directory),
    "provider.models": async ({ id, directory }) => (await accounts).liveModels(id, directory),
    "provider.test": async (input) => (await accounts).test(input),
    "provider.connect": async (input) => (await accounts).connect(input),
    "provider.disconnect": async ({ id }) => (await accounts).disconnect(id),
    "provider.import": async () => (await accounts).import(),
    "provider.startLogin": async ({ id, clientId }) => (await accounts).startLogin(id, clientId),
    "provider.finishLogin": async ({ id }) => (await accounts).finishLogin(id),
    "provider.cancelLogin": async ({ id }) => (await accounts).cancelLogin(id),
    "usage.report": ({ days, projectId }) => usageReport(store.db, days, projectId ?? null),
  };
}
