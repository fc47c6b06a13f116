// Pixels in memory. Nothing in this folder needs a DOM, so the build renders icons with the same code.

/** Colours are 0xRRGGBBAA, and 0 is clear. */
export interface Picture {
  width: number;
  height: number;
  pixels: Uint32Array;
}

export function blank(width: number, height: number): Picture {
  return { width, height, pixels: new Uint32Array(width * height) };
}

export function rgb(hex: string): number {
  return Number.parseInt(`${hex.slice(1)}ff`, 16);
}

export function mix(from: number, to: number, share: number): number {
  const channel = (shift: number): number =>
    Math.round(((from >>> shift) & 255) * (1 - share) + ((to >>> shift) & 255) * share) << shift;
  return (channel(24) | channel(16) | channel(8) | (from & 255)) >>> 0;
}

export function colorAt({ width, height, pixels }: Picture, x: number, y: number): number {
  return x < 0 || y < 0 || x >= width || y >= height ? 0 : (pixels[y * width + x] ?? 0);
}

export function dot({ width, height, pixels }: Picture, x: number, y: number, color: number): void {
  if (color !== 0 && x >= 0 && y >= 0 && x < width && y < height) pixels[y * width + x] = color;
}

export function stamp(onto: Picture, picture: Picture, left: number, top: number): void {
  for (let y = 0; y < picture.height; y++) {
    for (let x = 0; x < picture.width; x++) dot(onto, left + x, top + y, colorAt(picture, x, y));
  }
}

export function drawn(width: number, height: number, color: (x: number, y: number) => number): Picture {
  const picture = blank(width, height);
  for (let y = 0; y < height; y++) for (let x = 0; x < width; x++) picture.pixels[y * width + x] = color(x, y);
  return picture;
}

export function flipped(picture: Picture): Picture {
  return drawn(picture.width, picture.height, (x, y) => colorAt(picture, picture.width - 1 - x, y));
}

/** Red, green, blue and alpha, as a canvas and a PNG take them. */
export function bytesOf({ pixels }: Picture): Uint8ClampedArray<ArrayBuffer> {
  const view = new DataView(new ArrayBuffer(pixels.length * 4));
  pixels.forEach((color, index) => view.setUint32(index * 4, color));
  return new Uint8ClampedArray(view.buffer);
}

/** Remembers the latest results by their arguments. The stage tells what changed by a picture's identity. */
export function remembered<Args extends unknown[], Value>(
  limit: number,
  make: (...args: Args) => Value,
): (...args: Args) => Value {
  const known = new Map<string, Value>();
  return (...args) => {
    const key = JSON.stringify(args);
    const value = known.get(key) ?? make(...args);
    known.delete(key);
    known.set(key, value);
    if (known.size > limit) known.delete(known.keys().next().value ?? "");
    return value;
  };
}
