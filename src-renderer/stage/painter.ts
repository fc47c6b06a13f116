// Puts scenes on a canvas with pixi.js, and touches only what has changed since the last one.
import "pixi.js/unsafe-eval";
import { CanvasRenderer, CanvasSource, Container, Sprite, Texture, Ticker } from "pixi.js";
import type { Picture } from "./art/picture.ts";
import { drawOn } from "./picture-view.tsx";
import type { Piece } from "./scene.ts";

export interface Painter {
  paint(width: number, height: number, pieces: Map<string, Piece>): void;
  destroy(): void;
}

/** Past this many, the textures that are not on stage are freed. */
const TEXTURE_LIMIT = 400;

function isSame(one: Piece | undefined, other: Piece): boolean {
  return one?.picture === other.picture && one.x === other.x && one.y === other.y;
}

/**
 * The canvas has one pixel for each of the art's, and CSS enlarges it. It is a 2D canvas even where there is WebGL,
 * which would present the whole surface for each frame.
 */
export async function createPainter(canvas: HTMLCanvasElement): Promise<Painter> {
  // Pixi's own housekeeping would ask for sixty frames a second, for ever.
  Ticker.system.autoStart = false;
  const renderer = new CanvasRenderer();
  await renderer.init({ canvas, width: 1, height: 1, clearBeforeRender: false, skipExtensionImports: true });
  const root = new Container();
  const textures = new Map<Picture, Texture>();
  let shown = new Map<string, Piece>();

  function textureOf(picture: Picture): Texture {
    const known = textures.get(picture);
    if (known) return known;
    const resource = drawOn(document.createElement("canvas"), picture);
    const texture = new Texture({ source: new CanvasSource({ resource, scaleMode: "nearest" }) });
    textures.set(picture, texture);
    return texture;
  }

  function free(kept: Piece[]): void {
    for (const [picture, texture] of textures) {
      if (kept.some((piece) => piece.picture === picture)) continue;
      texture.destroy(true);
      textures.delete(picture);
    }
  }

  function paint(width: number, height: number, pieces: Map<string, Piece>): void {
    if (width !== renderer.width || height !== renderer.height) {
      renderer.resize(width, height);
      shown = new Map();
    }
    const gone = [...shown].filter(([name, piece]) => !isSame(pieces.get(name), piece));
    const come = [...pieces].filter(([name, piece]) => !isSame(shown.get(name), piece));
    shown = pieces;
    if (gone.length + come.length === 0) return;

    const all = [...pieces.values()];
    while (root.children.length < all.length) root.addChild(new Sprite());
    root.children.slice(all.length).forEach((sprite) => sprite.destroy());
    for (const [index, { picture, x, y }] of all.entries()) {
      const sprite = root.getChildAt<Sprite>(index);
      sprite.texture = textureOf(picture);
      sprite.position.set(x, y);
    }

    const context = renderer.canvasContext.rootContext;
    context.save();
    context.resetTransform();
    context.beginPath();
    for (const [, { x, y, picture }] of [...gone, ...come]) context.rect(x, y, picture.width, picture.height);
    context.clip();
    renderer.render(root);
    context.restore();
    // A picture as large as the stage is not worth keeping.
    if (textures.size > TEXTURE_LIMIT || come.some(([, { picture }]) => picture.width === width)) free(all);
  }

  return {
    paint,
    destroy() {
      root.destroy({ children: true });
      free([]);
      renderer.destroy();
    },
  };
}
