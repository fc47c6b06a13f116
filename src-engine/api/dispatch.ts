import { BarnError } from "../protocol/errors.ts";
import { groups, methods, type MethodName } from "../protocol/methods.ts";
import type { Services } from "./services.ts";

type Group = Record<string, (input: unknown) => unknown>;

const modules = import.meta.glob<(services: Services) => Group>(
  ["./*.ts", "!./services.ts", "!./port.ts", "!./bus.ts", "!./log.ts", "!./hide-keys.ts"],
  {
    import: "default",
  },
);

/** Gives the function that answers any call. Each group's handlers are loaded at its first call. */
export function dispatcher(services: Services): (name: string, params: unknown) => Promise<unknown> {
  const loaded = new Map<string, Promise<Group>>();
  return async (name, params) => {
    const group = Object.entries(groups).find(([, table]) => Object.hasOwn(table, name))?.[0];
    const load = modules[`./${group}.ts`];
    if (!group || !load) throw new BarnError("usage", `There is no method "${name}".`);
    const parsed = methods[name as MethodName].input.safeParse(params);
    if (!parsed.success) {
      const faults = parsed.error.issues.map(({ path, message }) =>
        message.endsWith(".") ? message : `${name}: ${path.join(".")}: ${message}.`,
      );
      throw new BarnError("usage", faults.join(" "));
    }
    if (!loaded.has(group))
      loaded.set(
        group,
        load().then((handlers) => handlers(services)),
      );
    try {
      return await (await loaded.get(group))?.[name]?.(parsed.data);
    } catch (error) {
      if (!(error instanceof BarnError)) services.log.fault(error);
      throw error;
    }
  };
}
