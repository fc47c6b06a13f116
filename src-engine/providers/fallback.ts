// Which model takes over from one that keeps failing.
import type { ProviderSettings } from "../config/provider-settings.ts";
import type { Models, Target } from "./models.ts";

/** Catalog entries that are no general model, or that few accounts may use. */
const specialised = /healthcare|cyber|daybreak|research|robotics|safeguard|voxtral|:batch|:free|^~|\/auto$/;

function distance(from: Target, to: Target): number {
  const [a, b] = [from.facts.price?.output, to.facts.price?.output];
  // With no price to go by, the cheapest usual model is the least surprise.
  if (a === undefined || b === undefined)
    return 1000 + (to.model.id === to.connection.row.model ? 0 : 100) + (b ?? 0) / 1000;
  return Math.abs(Math.log((b + 0.01) / (a + 0.01)));
}

/** `tokens` is about what the request holds, which the stand-in must have room for. */
export async function standIn(
  models: Models,
  settings: ProviderSettings,
  failed: Target[],
  tokens: number,
): Promise<Target | undefined> {
  const [first] = failed;
  if (!first) return undefined;
  const { to_cloud, models: named } = settings.model_fallback;
  const untried = (target: Target | undefined): target is Target =>
    Boolean(target) && !failed.some(({ model }) => model.ref === target?.model.ref);
  const staysHome = (target: Target): boolean => target.local || !first.local || to_cloud === true;
  if (named) {
    const targets = await Promise.all(named.map((ref) => models.target(settings, ref).catch(() => undefined)));
    return targets.filter(untried).find(staysHome);
  }
  const connected = (await models.connections(settings)).filter(({ connected }) => connected);
  const known = (await Promise.all(connected.map((connection) => models.known(settings, connection)))).flat();
  const able = ({ model, facts }: Target): boolean =>
    facts.tools !== false && model.context > tokens && !specialised.test(model.id);
  // A stand-in may be dearer, but not by so much that the bill is a surprise.
  const affordable = ({ facts }: Target): boolean =>
    !first.facts.price?.output || (facts.price?.output ?? 0) <= first.facts.price.output * 3;
  const tried = (target: Target): number =>
    Number(failed.some(({ connection }) => connection.id === target.connection.id));
  const unusual = ({ model, connection }: Target): number => Number(model.id !== connection.row.model);
  const best = known
    .filter((target) => untried(target) && staysHome(target) && able(target) && affordable(target))
    .toSorted(
      (a, b) =>
        tried(a) - tried(b) ||
        distance(first, a) - distance(first, b) ||
        unusual(a) - unusual(b) ||
        b.model.id.localeCompare(a.model.id),
    )[0];
  return best && models.describe(settings, best.connection, best.model.id);
}
