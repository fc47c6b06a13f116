import react from "@vitejs/plugin-react";
import { defineConfig } from "electron-vite";
import type { Plugin } from "vite";

const policy = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self' data: blob:",
  "connect-src 'self'",
  "frame-src http://localhost:* http://*.localhost:* http://127.0.0.1:*",
  "base-uri 'none'",
  "form-action 'none'",
].join("; ");

// In the page itself, so that it holds in every host. The dev server needs inline scripts, and goes without.
const contentSecurityPolicy: Plugin = {
  name: "content-security-policy",
  apply: "build",
  transformIndexHtml: () => [
    { tag: "meta", attrs: { "http-equiv": "Content-Security-Policy", content: policy }, injectTo: "head-prepend" },
  ],
};

/** For build/notices.ts. */
const license = { fileName: "licenses.json" };

export default defineConfig({
  main: { build: { license, rollupOptions: { input: { index: "src-main/index.ts" } } } },
  preload: {
    // A sandboxed preload cannot be a module.
    build: { rollupOptions: { input: { index: "src-main/preload.ts" }, output: { format: "cjs" } } },
  },
  renderer: {
    root: "src-renderer",
    plugins: [react(), contentSecurityPolicy],
    build: {
      license,
      minify: true,
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 2000,
      reportCompressedSize: false,
      rollupOptions: { input: "src-renderer/index.html" },
    },
  },
});
