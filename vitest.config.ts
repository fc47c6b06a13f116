import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/{engine,cli,renderer}/**/*.test.ts"],
    setupFiles: ["tests/support/isolate.ts"],
    testTimeout: 60_000,
  },
});
