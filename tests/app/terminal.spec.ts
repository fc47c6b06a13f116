import { says } from "../support/scripted-model.ts";
import { keys, openTerminal } from "../support/terminal.ts";
import { send, transcript } from "../support/window.ts";
import { expect, test } from "./fixtures.ts";

test("a chat begun in the terminal appears in the open window, and continues there", async ({ prepare, launch }) => {
  const yard = await prepare([says("Use oak."), says("Four beams.")]);
  const { page } = await launch(yard);
  await using tty = openTerminal(yard);
  await tty.see("mock/m");
  tty.type("Which wood?", keys.enter);
  await tty.see("context 110");

  await page.getByRole("region", { name: "Chats" }).getByRole("button", { name: "Scripted title" }).click();
  await expect(transcript(page)).toContainText("Use oak.");
  await send(page, "How many?");

  await expect(transcript(page)).toContainText("Four beams.");
  expect(yard.model.requests[1].prompts).toEqual(["Which wood?", "How many?"]);
});
