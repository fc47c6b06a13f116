import { defineConfig } from "vite";
import manifest from "../package.json" with { type: "json" };

// Bundled, since loading hundreds of small modules would be most of the time that `barn` takes to start.
export default defineConfig({
  ssr: { noExternal: true, external: Object.keys(manifest.dependencies) },
  build: {
    ssr: "src-cli/barn.ts",
    outDir: "out/cli",
    target: "node24",
    rolldownOptions: { output: { entryFileNames: "barn.js", chunkFileNames: "[name]-[hash].js" } },
  },
});
