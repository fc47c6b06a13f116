import type { Setup } from "../config/setup.ts";
import type { Model } from "../providers/types.ts";

/** Choices for the life of one engine, which apply to whichever agent and model a run turns out to use. */
export interface Tuning {
  /** For the lead agent. */
  steps?: number | undefined;
  temperature?: number | undefined;
  context?: number | undefined;
  stream?: boolean | undefined;
}

export function tuned(
  setup: Setup,
  { steps, temperature, context, stream }: Tuning,
  lead: string,
  model: Model | undefined,
): Setup {
  if ((steps ?? temperature ?? context ?? stream) === undefined || !model) return setup;
  const agents = setup.agents.map((agent) => ({
    ...agent,
    temperature: temperature ?? agent.temperature,
    steps: (agent.name === lead ? steps : undefined) ?? agent.steps,
  }));
  const own = setup.settings.provider[model.provider];
  const models =
    context === undefined ? own?.models : { ...own?.models, [model.id]: { ...own?.models?.[model.id], context } };
  const provider = { ...setup.settings.provider, [model.provider]: { ...own, models, stream: stream ?? own?.stream } };
  return { ...setup, agents, settings: { ...setup.settings, provider } };
}
