import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, test } from "@playwright/test";
import { callsTool, says, scriptedModel } from "../support/scripted-model.ts";
import { noElectron, openWindow, runCommand, send, transcript } from "../support/window.ts";
import { makeYard } from "../support/yard.ts";

test.skip(Boolean(noElectron), noElectron);

async function serve(handler: Parameters<typeof createServer>[1]) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    origin: `http://127.0.0.1:${(server.address() as any).port}`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

test("a first launch asks for a key and tests it, and the chat that follows shows in Usage", async () => {
  await using model = await scriptedModel(({ headers, tools }) => {
    if (headers.authorization !== "Bearer good-key-123") return { status: 401, body: { error: "Unknown key" } };
    return tools.length === 1 ? callsTool("write", {}) : { ...says("Howdy."), usage: { input: 1000, output: 100 } };
  });
  const mock = { api_key: undefined, api_key_env: "UNSET_KEY", models: { m: { cost_in: 1000, cost_out: 10_000 } } };
  using yard = makeYard({ model, config: { model: undefined, provider: { mock } } });
  await using window = await openWindow(yard);
  const { page } = window;

  await page.getByRole("combobox", { name: "Provider" }).selectOption("mock");
  for (const key of ["wrong", "good-key-123"]) {
    await page.getByLabel("API key").fill(key);
    await page.getByRole("button", { name: "Test and connect" }).click();
    if (key === "wrong") await expect(page.getByRole("alert")).toContainText("Unknown key");
  }
  await expect(page.getByText("What shall we build")).toBeVisible();
  expect(readFileSync(join(yard.home, "auth.json"), "utf8")).toContain("good-key-123");

  await send(page, "Hello");
  await expect(transcript(page)).toContainText("Howdy.");
  await runCommand(page, "Usage");
  await expect(page.getByRole("row", { name: "mock/m" })).toContainText("$2.");
  expect(window.errors).toEqual([]);
});

test("the Providers screen tests, downloads with progress, logs in and disconnects", async () => {
  const [downloaded, approved] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  const models: object[] = [];
  using server = await serve(async ({ url = "" }, response) => {
    const write = (value) => response.write(`${JSON.stringify(value)}\n`);
    if (url === "/api/pull") {
      write({ digest: "a", total: 4e9, completed: 1e9 });
      await downloaded.promise;
      models.push({ name: "coder:latest", size: 4e9 });
      write({ status: "success" });
    } else if (url.endsWith("/code"))
      write({ device_code: "d", user_code: "HAY-42", verification_uri: "https://example.com", interval: 0 });
    else if (url.endsWith("token")) write(await approved.promise.then(() => ({ access_token: "t" })));
    else write({ models });
    response.end();
  });
  await using model = await scriptedModel(() => callsTool("write", {}));
  const provider = {
    ollama: { base_url: server.origin },
    "github-copilot": { login_url: server.origin, enabled: false, base_url: server.origin },
  };
  using yard = makeYard({ model, config: { provider } });
  await using window = await openWindow(yard);
  const { page } = window;
  const card = (name: string) => page.getByRole("region", { name, exact: true });
  await page.getByRole("button", { name: "Providers", exact: true }).click();

  await card("mock").getByRole("button", { name: "Test connection" }).click();
  await expect(card("mock")).toContainText("200K tokens and can call a tool");

  await card("Ollama").getByRole("button", { name: "Ollama" }).click();
  await page.getByLabel("Model to download").fill("coder");
  await page.getByRole("button", { name: "Download", exact: true }).click();
  await expect(card("Ollama")).toContainText("1.0 GB of 4.0 GB");
  downloaded.resolve();
  await page.getByRole("button", { name: "Make coder the default" }).click();
  await expect(page.getByRole("progressbar")).toHaveCount(0);
  await expect.poll(() => readFileSync(join(yard.home, "config.json"), "utf8")).toContain('"ollama/coder"');

  await page.getByRole("button", { name: "GitHub Copilot" }).click();
  await page.getByLabel("OAuth client ID").fill("mine");
  await page.getByRole("button", { name: "Log in with a browser" }).click();
  await expect(page.getByLabel("Login code")).toHaveText("HAY-42");
  expect(await window.app.evaluate(({ clipboard }) => clipboard.readText())).toBe("HAY-42");
  approved.resolve();
  await expect(page.getByRole("dialog")).toHaveCount(0);

  await card("GitHub Copilot").getByRole("button", { name: "Disconnect" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Disconnect" }).click();
  await expect(card("GitHub Copilot")).toHaveCount(0);
  expect(window.errors).toEqual([]);
});
