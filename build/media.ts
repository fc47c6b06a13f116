// Renders the icons and docs/media/crew.png from the sprites. It needs Chromium on PATH, or Playwright's own.
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { crc32, deflateSync } from "node:zlib";
import { chromium } from "@playwright/test";
import { runnerImport } from "vite";
import { bytesOf } from "../src-renderer/stage/art/picture.ts";
import type { Picture } from "../src-renderer/stage/art/picture.ts";
import type * as Art from "./media-art.ts";

const SCALE = 3;
const FONT = "node_modules/@fontsource-variable/inter/files/inter-latin-wght-normal.woff2";

function uint32(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function chunk(type: string, ...data: Uint8Array[]): Buffer {
  const body = Buffer.concat([Buffer.from(type), ...data]);
  return Buffer.concat([uint32(body.length - 4), body, uint32(crc32(body))]);
}

function png(picture: Picture): Buffer {
  const { width, height } = picture;
  const bytes = Buffer.from(bytesOf(picture).buffer);
  // Each row starts with its filter, and 0 is none.
  const rows = Array.from({ length: height }, (_, y) => [
    Buffer.of(0),
    bytes.subarray(y * width * 4, (y + 1) * width * 4),
  ]);
  return Buffer.concat([
    Buffer.from("89504e470d0a1a0a", "hex"),
    chunk("IHDR", uint32(width), uint32(height), Buffer.of(8, 6, 0, 0, 0)),
    chunk("IDAT", deflateSync(Buffer.concat(rows.flat()))),
    chunk("IEND"),
  ]);
}

function shelfHtml({ title, items }: Art.Shelf): string {
  const figures = items.map(({ label, picture }) => {
    const source = `data:image/png;base64,${png(picture).toString("base64")}`;
    return `<figure><img src="${source}" width="${picture.width * SCALE}"><figcaption>${label}</figcaption></figure>`;
  });
  return `<section><h2>${title}</h2>${figures.join("")}</section>`;
}

const { icon, tray, shelves } = (await runnerImport<typeof Art>("./build/media-art.ts")).module;
await Promise.all(["assets/icons", "docs/media"].map((folder) => mkdir(folder, { recursive: true })));
await writeFile("assets/icons/icon.png", png(icon));
await writeFile("assets/icons/tray.png", png(tray));

const executablePath = ["chromium", "chromium-browser", "google-chrome"]
  .flatMap((name) => (process.env["PATH"] ?? "").split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync);
await using browser = await chromium.launch({ executablePath });
const page = await browser.newPage({ viewport: { width: 1360, height: 600 } });
await page.setContent(`<style>
  @font-face { font-family: Inter; font-weight: 100 900; src: url(data:font/woff2;base64,${await readFile(FONT, "base64")}) }
  body { margin: 0; font: 500 14px/30px Inter; color: #2f1f2b }
  section { display: flex; align-items: end; padding: 12px 24px 0; border-bottom: 2px solid #559347;
    background: linear-gradient(#b8e1f2, #f3f2dc calc(100% - 42px), #b9e36e 0, #a3d661) }
  h2 { align-self: center; width: 130px; margin: 0 0 30px; font-size: 19px; text-transform: capitalize }
  figure { min-width: 146px; margin: 0; text-align: center }
  section:last-child figure { flex: 1 }
  img { display: block; margin: auto; image-rendering: pixelated }
</style>${shelves.map(shelfHtml).join("")}`);
await page.screenshot({ path: "docs/media/crew.png", fullPage: true });
