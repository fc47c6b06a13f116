import { defineConfig, type Plugin } from "vite";
import manifest from "../package.json" with { type: "json" };

const commonJsFolder: Plugin = {
  name: "commonjs-folder",
  generateBundle() {
    this.emitFile({ type: "asset", fileName: "package.json", source: '{ "type": "commonjs" }\n' });
  },
};

// Bundled, since loading hundreds of small modules would be most of the time that `barn` takes to start.
export default defineConfig({
  plugins: [commonJsFolder],
  ssr: { noExternal: true, external: Object.keys(manifest.dependencies) },
  build: {
    ssr: "src-cli/barn.ts",
    outDir: "out/cli",
    target: "node24",
    license: { fileName: "licenses.json" },
    rolldownOptions: {
      // unpdf uses it to look for optional fonts, and carries on without.
      checks: { emptyImportMeta: false },
      output: {
        // Importing one of Node's modules as ESM loads all that it exports: for node:http, that is a whole second HTTP client.
        format: "cjs",
        dynamicImportInCjs: false,
        // V8 keeps the source in memory, at two bytes a character if any is not ASCII. Names stay, for stack traces.
        minify: { compress: false, mangle: false, codegen: { asciiOnly: true } },
        comments: false,
        entryFileNames: "barn.js",
        chunkFileNames: "[name]-[hash].js",
      },
    },
  },
});
