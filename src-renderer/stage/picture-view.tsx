import { useLayoutEffect, useRef } from "react";
import type { ComponentProps } from "react";
import { useSetup } from "../state/setup.ts";
import type { CrewStyle } from "./art/cast.ts";
import { bytesOf } from "./art/picture.ts";
import type { Picture } from "./art/picture.ts";
import "./picture-view.css";

export function useCrewStyle(): CrewStyle {
  return useSetup((setup) => setup.config?.settings.crew_style ?? "farm");
}

export function drawOn(canvas: HTMLCanvasElement, picture: Picture): HTMLCanvasElement {
  const { width, height } = picture;
  Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.putImageData(new ImageData(bytesOf(picture), width, height), 0, 0);
  return canvas;
}

/** One still picture, without pixi.js. */
export function PictureView({
  picture,
  scale = 1,
  className = "",
  ...rest
}: ComponentProps<"canvas"> & { picture: Picture; scale?: number }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => void (canvas.current && drawOn(canvas.current, picture)), [picture]);
  const size = { width: picture.width * scale, height: picture.height * scale };
  return <canvas ref={canvas} aria-hidden className={`pixels ${className}`} style={size} {...rest} />;
}
