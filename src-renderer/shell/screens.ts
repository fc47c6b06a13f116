import { onDemand } from "../ui/on-demand.tsx";
import type { Screen } from "./screen-type.ts";

const found = import.meta.glob<Screen>("../*/screen.tsx", { eager: true, import: "default" });

export const screens = Object.values(found)
  .sort((a, b) => a.order - b.order)
  .map((screen) => ({ ...screen, View: onDemand(screen.load) }));
