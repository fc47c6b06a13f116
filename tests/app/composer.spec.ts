import { says } from "../support/scripted-model.ts";
import { promptBox, runCommand, send, transcript } from "../support/window.ts";
import { button, expect, idle, inspect, test } from "./fixtures.ts";

test("completion, history, drafts, the shell and the window's own commands", async ({ prepare, launch }) => {
  const yard = await prepare(() => says("Done."), {
    files: { "src/hay loft.ts": "const bales = 12;\n", "src/cli.ts": "" },
    config: { theme: "dark", provider: { mock: { models: { other: { context: 8000 } } } } },
  });
  const { page } = await launch(yard);
  const prompt = promptBox(page);
  const { requests } = yard.model;

  await prompt.pressSequentially("/");
  await expect(page.getByRole("option", { name: /\/init/ })).toBeVisible();
  await inspect(page, "completions");
  await prompt.pressSequentially("hlp");
  await prompt.press("Tab");
  await prompt.press("Enter");
  await expect(page.getByRole("dialog", { name: "Keyboard shortcuts" })).toContainText("Side chat");
  await inspect(page, "shortcuts");
  await page.keyboard.press("Escape");

  await prompt.pressSequentially("count @hyl");
  await expect(page.getByRole("option")).toHaveText(/hay loft\.ts/);
  await prompt.press("Enter");
  await expect(prompt).toHaveValue('count @"src/hay loft.ts" ');
  await prompt.dispatchEvent("keydown", { key: "Enter", isComposing: true });
  await prompt.dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  await expect(prompt).not.toHaveValue("");
  await prompt.press("Enter");
  await expect(transcript(page)).toContainText("Done.");
  expect(requests[0].prompts.join()).toContain("bales = 12");

  await idle(page);
  await send(page, "!echo $((6*7)) bales");
  await expect(transcript(page)).toContainText("42 bales");
  await idle(page);
  await prompt.press("ArrowUp");
  await prompt.press("ArrowUp");
  await expect(prompt).toHaveValue('count @"src/hay loft.ts"');

  await send(page, "/model oth");
  await expect(page.getByRole("option")).toHaveText(/mock\/other.*8K/);
  await inspect(page, "models");
  await page.keyboard.press("Enter");
  await expect(button(page, "Model: other")).toBeVisible();
  await send(page, "/init");
  await expect.poll(() => requests[1]?.body.model).toBe("other");
  expect(requests[1].prompts.at(-1)).toContain("AGENTS.md");

  await prompt.fill("half a thought");
  await page.keyboard.press("ControlOrMeta+N");
  await expect(prompt).toHaveValue("");
  await page.reload();
  await page.getByRole("region", { name: "Chats" }).getByRole("button", { name: "Scripted title" }).click();
  await expect(prompt).toHaveValue("half a thought");
  await send(page, "/new");
  await expect(page.getByRole("heading", { name: "New chat" })).toBeVisible();
});

const pdf = `%PDF-1.4
1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj
2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj
3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 120]/Contents 4 0 R/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj
4 0 obj<</Length 62>>stream
BT /F 24 Tf 20 60 Td (Barn plans) Tj ET 1 0 0 rg 0 0 300 20 re f
endstream endobj
trailer<</Root 1 0 R>>`;

test("a pasted image is scaled, a dropped PDF is previewed, and a model that cannot see says so", async ({
  prepare,
  launch,
}) => {
  const yard = await prepare(() => says("Seen."), {
    config: { provider: { mock: { models: { m: { vision: false }, eyes: { vision: true } } } } },
  });
  const { page } = await launch(yard);
  await promptBox(page).evaluate(async (prompt, text) => {
    const carrying = (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(file);
      return transfer;
    };
    const canvas = new OffscreenCanvas(4000, 2000);
    canvas.getContext("2d")!.fillRect(0, 0, 2000, 2000);
    const image = new File([await canvas.convertToBlob()], "shot.png", { type: "image/png" });
    prompt.dispatchEvent(new ClipboardEvent("paste", { bubbles: true, clipboardData: carrying(image) }));
    prompt.dispatchEvent(
      new DragEvent("drop", {
        bubbles: true,
        dataTransfer: carrying(new File([text], "plans.pdf", { type: "application/pdf" })),
      }),
    );
  }, pdf);
  await expect(page.getByText("m cannot see images")).toBeVisible();
  await inspect(page, "attachments");

  await button(page, "Preview plans.pdf").click();
  const corner = () =>
    page
      .getByRole("img", { name: "Page 1" })
      .evaluate((canvas: any) => [...canvas.getContext("2d").getImageData(5, canvas.height - 5, 1, 1).data]);
  await expect.poll(corner).toEqual([255, 0, 0, 255]);
  await inspect(page, "pdf");
  await page.keyboard.press("Escape");

  await button(page, "Change model").click();
  await page.getByRole("option", { name: /eyes/ }).click();
  await expect(page.getByText("cannot see images")).toBeHidden();
  await send(page, "look");
  await expect(transcript(page)).toContainText("Seen.");
  const sent = JSON.stringify(yard.model.requests[0].body);
  const png = Buffer.from(/data:image\/png;base64,([^"]+)/.exec(sent)![1], "base64");
  expect([png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual([1568, 784]);
  expect(sent).toContain("Barn plans");
});

test("the smallest window fits a new chat beside the panel, and a long list of completions can be reached", async ({
  prepare,
  launch,
}) => {
  const files = Object.fromEntries(Array.from({ length: 40 }, (_, at) => [`.barn/command/bale-${at}.md`, "Count."]));
  const { page, resize } = await launch(await prepare([], { files }));
  await resize(900, 600);
  await runCommand(page, "Show or hide the panel");
  await expect(page.getByText("Nothing to review yet")).toBeVisible();
  await expect.poll(() => page.locator(".hero").evaluate((hero) => hero.scrollWidth - hero.clientWidth)).toBe(0);
  await inspect(page, "narrow-new-chat");

  // Keys must reach the prompt after a dialog has closed, with no click.
  await page.keyboard.type("/bale");
  await expect(promptBox(page)).toHaveValue("/bale");
  await expect(page.getByRole("option").nth(7)).toBeAttached();
  await inspect(page, "long-completions");
});
