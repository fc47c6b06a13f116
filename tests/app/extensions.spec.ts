import { readFileSync } from "node:fs";
import { join } from "node:path";
import { everything, filesystem, groupOf, guardedServer } from "../support/mcp.ts";
import { callsTool, says } from "../support/scripted-model.ts";
import { promptBox, send, transcript } from "../support/window.ts";
import { button, expect, idle, inspect, test } from "./fixtures.ts";

test("MCP servers are added, trusted, logged in to and used in the window, and end with it", async ({
  prepare,
  launch,
}) => {
  await using farm = await guardedServer();
  const yard = await prepare([callsTool("mcp__all__get-tiny-image", {}), says("A logo.")], {
    config: { mcp: { farm: { url: farm.url } } },
    files: { ".mcp.json": JSON.stringify({ mcpServers: { files: filesystem(".") } }) },
  });
  const { page, app, resize, close } = await launch(yard);
  const card = (name: string) => page.getByRole("region", { name, exact: true });
  await button(page, "Tools and MCP").click();
  await expect(card("Add from a recipe").getByRole("button")).toHaveCount(12);
  await inspect(page, "tools-untrusted");
  await button(card("MCP servers"), "Trust").click();
  await expect(card("files")).toContainText("starts when used");

  await button(page, "Add a server").click();
  await page.getByLabel("Name", { exact: true }).fill("all");
  const script = `echo $$ > ${yard.scratch}/pid; exec "$0" "$@"`;
  await page.getByLabel("Command or URL").fill(`sh -c '${script}' ${everything.command} ${everything.args.join(" ")}`);
  await page.getByLabel("Environment variables").fill("API_KEY=hush-hush");
  await inspect(page, "tools-add");
  await button(page.getByRole("dialog"), "Add").click();
  await expect(card("all")).toContainText(/running.*\d+ tools · [\d.]+K tokens/);
  expect(readFileSync(join(yard.home, "config.json"), "utf8")).not.toContain("hush-hush");

  await card("farm").getByRole("button", { name: /farm/ }).click();
  await button(card("farm"), "Start").click();
  await expect(card("farm")).toContainText("needs a login");
  await card("farm").getByRole("button", { name: /farm/ }).click();
  await card("all")
    .getByRole("button", { name: /running/ })
    .click();
  await card("all").getByRole("switch", { name: "get-env" }).click();
  await expect(card("all").getByRole("switch", { name: "get-env" })).not.toBeChecked();
  await inspect(page, "tools");
  await button(card("all"), "Log").click();
  await expect(card("all")).toContainText("Starting default (STDIO) server");

  // The browser's part is only to follow the redirect.
  await app.evaluate(({ shell }) => void (shell.openExternal = async (url) => void (await fetch(url))));
  await button(card("farm"), "Log in").click();
  await expect(card("farm")).toContainText(/running.*1 tool/);
  await resize(900, 600);
  await inspect(page, "tools-small");

  await button(card("Web search"), "Change").click();
  await page.getByLabel("Service", { exact: true }).selectOption("off");
  await inspect(page, "tools-web");
  await button(page, "Save").click();
  await expect(card("Web search")).toContainText("Agents can still fetch");

  await button(page, "Back to the chat").click();
  await send(page, "Show the logo.");
  await expect(page.getByText("Call get-tiny-image on all").first()).toBeVisible();
  await inspect(page, "tools-question");
  await page.getByRole("button", { name: /^Allow once/ }).click();
  await expect(transcript(page)).toContainText("A logo.");
  const { tools } = yard.model.requests[0];
  expect(["mcp__all__echo", "mcp__all__get-env", "websearch"].map((name) => tools.includes(name))).toEqual([
    true,
    false,
    false,
  ]);
  await close();
  expect(groupOf(Number(readFileSync(join(yard.scratch, "pid"), "utf8")))).toEqual([]);
});

test("notes, reference docs, skills and hooks are managed in the window", async ({ prepare, launch }) => {
  const note = { action: "save", file: "deploying", description: "How releases go out", content: "Use make ship." };
  const yard = await prepare([callsTool("memory", note), says("Noted."), says("Baled.")], {
    files: { "../manual/a.md": "" },
  });
  const { page } = await launch(yard);
  const entry = (name: string) => page.getByRole("group", { name, exact: true });
  await button(page, "Memory").click();
  await expect(page.getByText("No notes yet")).toBeVisible();
  await inspect(page, "memory-empty");
  await button(page, "Back to the chat").click();
  await send(page, "Remember how we deploy.");
  await expect(transcript(page)).toContainText("Noted.");
  await idle(page);

  await button(page, "Memory").click();
  await button(page, "Add docs").click();
  await page.getByLabel("Folder or git URL").fill("../nowhere");
  await button(page, "Add").click();
  await expect(page.getByRole("alert")).toContainText("There is no folder");
  await page.getByLabel("Folder or git URL").fill("../manual");
  await button(page, "Add").click();
  await expect(entry("manual")).toBeVisible();
  await button(entry("deploying.md"), "Open").click();
  const text = page.getByRole("textbox", { name: "deploying.md" });
  await expect(text).toHaveValue(/make ship/);
  await inspect(page, "memory");
  await text.fill("Never on a Friday.");
  await button(page, "Save").click();
  await expect(entry("deploying.md")).toContainText("Never on a Friday.");

  await button(page, "Skills and hooks").click();
  await button(page, "New skill").click();
  await page.getByLabel("Name", { exact: true }).fill("bale");
  await page.getByLabel("Description").fill("When hay is to be baled");
  await page.getByLabel("Instructions").fill("Tie it twice.");
  await inspect(page, "skill-form");
  await button(page, "Save").click();
  await button(page, "New hook").click();
  await page.getByLabel("Command to run").fill('fmt "$BARN_FILE"');
  await inspect(page, "hook-form");
  await button(page, "Add").click();
  await expect(entry("After edit|write")).toContainText("fmt");
  await inspect(page, "skills");

  await page.getByRole("button", { name: "New chat" }).first().click();
  await promptBox(page).pressSequentially("/skill ba");
  await page.getByRole("option", { name: /bale/ }).click();
  await expect(promptBox(page)).toHaveValue("/skill bale ");
  await promptBox(page).press("Enter");
  await expect(transcript(page)).toContainText("Baled.");
  const { system, prompts } = yard.model.requests[2];
  expect(system + prompts[0]).toMatch(/- manual: [^]*deploying.md: Never on a Friday[^]*Tie it twice/);

  await button(page, "Memory").click();
  await button(entry("deploying.md"), "Delete").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await expect(page.getByText("No notes yet")).toBeVisible();
});
