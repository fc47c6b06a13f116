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
  /** Labels grow with the art, once it is large. */
  textScale: number;
}

const LARGEST_SCALE = 5;
/** In CSS pixels, at the usual size of text. */
const LABEL = { width: 74, leadWidth: 88, height: 38, roomyHeight: 54 };
const BARN_ROOM = BARN.width + 2;
const WIDEST_PLOT = 76;
/** A large scale is not worth a scene with no sky: from this one up, the first row stands this far down. */
const CLOSE = { scale: 3, headroom: 62 };
const ROW = CHARACTER + 3;

function arrange(box: Box, workers: number, scale: number, roomy: boolean): Layout {
  const textScale = Math.max(1, scale / 3.25);
  const leadWidth = Math.max(FIGURE.width + 2, Math.ceil(LABEL.leadWidth / scale));
  const narrowest = Math.max(FIGURE.width, Math.ceil(LABEL.width / scale));
  const width = Math.max(Math.ceil(box.width / scale), leadWidth + narrowest + BARN_ROOM);
  const field = width - leadWidth - BARN_ROOM;
  const rows = Math.max(1, Math.ceil(workers / Math.floor(field / narrowest)));
  const columns = Math.max(1, Math.ceil(workers / rows));
  const plotWidth = Math.max(narrowest, Math.min(Math.max(WIDEST_PLOT, 150 / scale), Math.floor(field / columns)));

  const label = Math.ceil(((roomy ? LABEL.roomyHeight : LABEL.height) * textScale) / scale);
  const headroom = scale >= CLOSE.scale ? CLOSE.headroom : FIGURE.height;
  const needed = Math.max(BARN.height + 4, headroom - ROW + rows * (ROW + label));
  const height = Math.max(needed, Math.ceil(box.height / scale));
  const spare = height - needed;
  const rowHeight = ROW + label + Math.min(8, Math.floor(spare / 3 / rows));
  const firstFeet = height - label - 2 - Math.floor(Math.max(0, spare - 16) / 5) - (rows - 1) * rowHeight;

  // A yard that scrolls opens on its first row, so the lead stands there.
  const leadRow = (height - 1) * scale < box.height ? (rows - 1) / 2 : 0;
  const left = leadWidth + Math.max(0, field - columns * plotWidth) / 2;
  const plots: Point[] = Array.from({ length: workers }, (_, index) => ({
    x: Math.round(left + ((index % columns) + 0.5) * plotWidth),
    y: firstFeet + Math.floor(index / columns) * rowHeight,
  }));
  return {
    width,
    height,
    scale,
    plotWidth,
    leadWidth,
    roomy,
    textScale,
    horizon: firstFeet - 17,
    plots: [{ x: Math.round(leadWidth / 2), y: firstFeet + Math.floor(leadRow * rowHeight) }, ...plots],
    barn: {
      x: width - BARN_ROOM / 2,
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
