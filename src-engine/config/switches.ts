// Taking settings out of, and switching tools in, whichever of our own files says so.
import { BarnError } from "../protocol/errors.ts";
import { followLinks } from "../support/paths.ts";
import type { Configs } from "./configs.ts";
import type { Setup } from "./setup.ts";
import { valueAt } from "./values.ts";

/** The layer that a config file of ours holds: a project's folder, or null for the user's. */
export function ownLayer(configs: Configs, { directory }: Setup, path: string): string | null {
  const found = [null, directory].find((layer) => followLinks(configs.path(layer)) === followLinks(path));
  if (found !== undefined) return found;
  throw new BarnError(
    "usage",
    `That comes from ${path}. Barnraiser changes only its own files, so edit that one by hand.`,
  );
}

export async function removeSetting(
  configs: Configs,
  setup: Setup,
  source: "user" | "project",
  key: string[],
): Promise<void> {
  const layer = setup.layers.findLast((each) => each.source === source && valueAt(each.values, key) !== undefined);
  if (layer) await configs.patch(ownLayer(configs, setup, layer.path), key, undefined);
}

/** Switching on takes out the entries that say off, and adds one only if something else still does. */
export async function switchTool(
  configs: Configs,
  setup: Setup,
  { layer, name, enabled }: { layer: string | null; name: string; enabled: boolean },
  isOn: (setup: Setup) => boolean,
): Promise<void> {
  const key = ["tools", name];
  const own = (directory: string | null): unknown =>
    valueAt(setup.layers.find(({ path }) => path === configs.path(directory))?.values, key);
  // A project's word wins over the user's.
  for (const directory of new Set([layer, setup.directory])) {
    if (own(directory) === !enabled) await configs.patch(directory, key, undefined);
  }
  if (!enabled || !isOn(await configs.load(setup.directory))) await configs.patch(layer, key, enabled);
}
