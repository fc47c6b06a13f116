// Where everything stands, in pixels of art, for a crew of any size in a box of any size.
import { BARN } from "./art/barn.ts";
import { CHARACTER } from "./art/character.ts";
import { FIGURE } from "./art/figure.ts";
import type { Ground, Point } from "./art/yard.ts";

export interface Box {
  width: number;
  height: number;
  /** Device pixels to one of CSS. */
  ratio: number;
}

export interface Layout extends Ground {
  /** CSS pixels to one of art. In device pixels it is a whole number. */
  scale: number;
  /** The width of a worker's plot, and of the lead's, which is the first of `plots`. */
  plotWidth: number;
  leadWidth: number;
  /** Whether labels have room for a third line, with the task. */
  roomy: boolean;
}

const LARGEST_SCALE = 5;
/** In CSS pixels, since text does not scale. */
const LABEL = { width: 74, leadWidth: 92, height: 38, roomyHeight: 54 };
const BARN_ROOM = BARN.width + 6;
const WIDEST_PLOT = 76;
const ROW = CHARACTER + 3;

function arrange(box: Box, workers: number, scale: number, roomy: boolean): Layout {
  const width = Math.ceil(box.width / scale);
  const leadWidth = Math.max(FIGURE.width + 2, Math.ceil(LABEL.leadWidth / scale));
  const field = width - leadWidth - BARN_ROOM;
  const narrowest = Math.max(FIGURE.width, Math.ceil(LABEL.width / scale));
  const rows = Math.max(1, Math.ceil(workers / Math.max(1, Math.floor(field / narrowest))));
  const columns = Math.max(1, Math.ceil(workers / rows));
  const plotWidth = Math.max(narrowest, Math.min(Math.max(WIDEST_PLOT, 150 / scale), Math.floor(field / columns)));

  const label = Math.ceil((roomy ? LABEL.roomyHeight : LABEL.height) / scale);
  const needed = Math.max(BARN.height + 4, FIGURE.height - ROW + rows * (ROW + label));
  const height = Math.max(needed, Math.ceil(box.height / scale));
  const spare = height - needed;
  const rowHeight = ROW + label + Math.min(8, Math.floor(spare / 3 / rows));
  const firstFeet = height - label - 2 - Math.floor(Math.max(0, spare - 16) / 5) - (rows - 1) * rowHeight;

  const left = leadWidth + Math.max(0, field - columns * plotWidth) / 2;
  const plots: Point[] = Array.from({ length: workers }, (_, index) => ({
    x: Math.round(left + ((index % columns) + 0.5) * plotWidth),
    y: firstFeet + Math.floor(index / columns) * rowHeight,
  }));
  return {
    width: Math.max(width, leadWidth + narrowest + BARN_ROOM),
    height,
    scale,
    plotWidth,
    leadWidth,
    roomy,
    horizon: firstFeet - 17,
    plots: [{ x: Math.round(leadWidth / 2), y: firstFeet + Math.floor(((rows - 1) * rowHeight) / 2) }, ...plots],
    barn: {
      x: Math.max(width, leadWidth + narrowest + BARN_ROOM) - BARN_ROOM / 2 - 1,
      y: Math.max(BARN.height + 1, firstFeet - 3),
    },
  };
}

/** The largest scale at which all of it fits. Where none does, the layout is larger than the box, which scrolls. */
export function layOut(box: Box, workers: number): Layout {
  const smallest = Math.max(1, Math.round(box.ratio));
  const fits = ({ width, height, scale }: Layout): boolean =>
    (width - 1) * scale < box.width && (height - 1) * scale < box.height;
  for (let pixels = Math.floor(LARGEST_SCALE * box.ratio); pixels >= smallest; pixels--) {
    const layout = [true, false].map((roomy) => arrange(box, workers, pixels / box.ratio, roomy)).find(fits);
    if (layout) return layout;
  }
  return arrange(box, workers, smallest / box.ratio, false);
}
