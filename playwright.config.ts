import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests/app",
  workers: 1,
  timeout: 90_000,
  use: { actionTimeout: 8_000 },
  expect: { timeout: 8_000 },
  forbidOnly: true,
  reporter: "list",
});
