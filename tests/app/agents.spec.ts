import { existsSync } from "node:fs";
import { join } from "node:path";
import { task } from "../support/crew.ts";
import { byPrompt, callsTools, says } from "../support/scripted-model.ts";
import { send } from "../support/window.ts";
import { button, expect, inspect, test } from "./fixtures.ts";

const listed = (page, name: RegExp) =>
  page.getByRole("navigation", { name: "Agent list" }).getByRole("button", { name });
const field = (page, name: string) => page.getByRole("form", { name: "Agent" }).getByLabel(name, { exact: true });

async function save(page, name: string) {
  await button(page, "Save").click();
  await expect(page.getByText(`Saved ${name} to`)).toBeVisible();
  await expect(button(page, "Discard")).toBeDisabled();
}

test("a dropped file appears, is edited with its comments kept, and is cast by the next goal", async ({
  prepare,
  launch,
}) => {
  const script = byPrompt({ "<ode>": [says("An ode.")], raise: [callsTools(task("ode", { agent: "poet" }))] });
  const yard = await prepare(script);
  const { page, resize } = await launch(yard);
  await button(page, "Agents").click();
  await expect(listed(page, /^explore Built-in$/)).toBeVisible();
  const file = ".barn/agent/poet.md";
  yard.write(file, "---\n# Keep it short.\ndescription: Writes verse\nmetre: iambic\nspecies: dragon\n---\nRhyme.\n");
  await listed(page, /^poet Project$/).click();
  await expect(page.getByRole("alert")).toHaveText("There is no dragon, so the name decides.");

  await field(page, "Species").selectOption("owl");
  await button(page, "cheer").click();
  await expect(page.getByRole("img", { name: "Preview: owl, cheer" })).toBeVisible();
  await field(page, "Temperature").fill("3");
  await field(page, "Model").fill("nonsense");
  await field(page, "Steps").fill("many");
  await button(page, "Save").click();
  await expect(field(page, "Temperature")).toHaveAccessibleDescription("Use a number from 0 to 2.");
  await expect(field(page, "Steps")).toHaveAccessibleDescription("Use a whole number above 0.");
  await expect(field(page, "Model")).toHaveAccessibleDescription("Write it as provider/id.");
  await expect(field(page, "Model")).toBeFocused();
  await inspect(page, "agents-errors");

  await listed(page, /^explore/).click();
  await listed(page, /^poet.*unsaved/).click();
  await field(page, "Temperature").fill("0.5");
  await field(page, "Model").fill("");
  await field(page, "Steps").fill("");
  await field(page, "System prompt").fill("Rhyme in couplets.");
  await field(page, "Deny").fill("rm *");
  await resize(900, 600);
  await inspect(page, "agents-small");
  await save(page, "poet");
  expect(yard.read(file)).toBe(
    "---\n# Keep it short.\ndescription: Writes verse\nmetre: iambic\nspecies: owl\ntemperature: 0.5\n" +
      "permission:\n  bash:\n    deny:\n      - rm *\n---\nRhyme in couplets.\n",
  );

  await button(page, "Back to the chat").click();
  await send(page, "/goal raise");
  await expect(
    page.getByRole("region", { name: "Crew stage" }).getByRole("button", { name: /^poet, done/ }),
  ).toBeVisible();
  const request = yard.model.requests.find(({ system }) => system.includes("Rhyme in couplets."));
  expect(request?.body.temperature).toBe(0.5);
});

test("a built-in is changed and reset, and a copy is made and deleted", async ({ prepare, launch }) => {
  const yard = await prepare([]);
  const { page } = await launch(yard);
  await button(page, "Agents").click();
  await listed(page, /^explore/).click();
  await field(page, "Every tool").check();
  await field(page, "Accessory").selectOption("hat");
  await save(page, "explore");
  await expect(listed(page, /^explore Built-in \+ Home$/)).toBeVisible();
  await expect(field(page, "edit")).toBeChecked();
  await button(page, "Reset to the built-in").click();
  await button(page.getByRole("dialog"), "Reset").click();
  await expect(field(page, "edit")).not.toBeChecked();
  expect(existsSync(join(yard.home, "agent/explore.md"))).toBe(false);

  await button(page, "Duplicate").click();
  for (const [name, problem] of [
    ["Tester", /already an agent/],
    ["../scout", /letters, digits/],
  ] as const) {
    await field(page, "Name").fill(name);
    await button(page, "Save").click();
    await expect(field(page, "Name")).toHaveAccessibleDescription(problem);
  }
  await field(page, "Name").fill("scout");
  await save(page, "scout");
  await expect(listed(page, /^scout Project$/)).toHaveAttribute("aria-current", "true");
  expect(yard.read(".barn/agent/scout.md")).toMatch(/Read-only.*- grep.*default: deny.*You change nothing/s);

  await button(page, "Delete").click();
  await button(page.getByRole("dialog"), "Delete").click();
  await expect(listed(page, /^scout/)).toBeHidden();
  expect(yard.files()).toEqual({});
});
