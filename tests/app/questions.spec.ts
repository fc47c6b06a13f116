import { callsTool, says } from "../support/scripted-model.ts";
import { promptBox, runCommand, send, transcript } from "../support/window.ts";
import { button, expect, idle, inspect, test } from "./fixtures.ts";

test("each answer to a question reaches the agent, and a background job can be read and stopped", async ({
  prepare,
  launch,
}) => {
  const yard = await prepare([
    callsTool("bash", { command: "touch one" }),
    callsTool("bash", { command: "mkdir made" }),
    callsTool("question", { question: "Which colour?", options: ["Red", "Blue"] }),
    callsTool("bash", { command: "touch .; echo serving $((6*7)); sleep 600", background: true }),
    says("All set."),
  ]);
  const { page } = await launch(yard);
  const question = page.getByRole("region", { name: "Question from build" });
  await send(page, "go");

  await expect(question).toContainText("touch one");
  await button(question, "Comment…").click();
  await page.keyboard.type("use a folder");
  await page.keyboard.press("Enter");
  await expect(question).toContainText("mkdir made");
  await button(question, "Always…").click();
  await expect(question.getByRole("listitem")).toContainText("mkdir");
  await inspect(page, "question-always");
  await button(question, "Save and allow").click();
  await expect(question).toContainText("Which colour?");
  await page.keyboard.press("ControlOrMeta+J");
  await expect(question).toBeFocused();
  await page.keyboard.press("Tab");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await button(question, "Allow once").click();
  await expect(transcript(page)).toContainText("All set.");

  expect(yard.model.requests[1].toolResults[0]).toContain("use a folder");
  expect(yard.model.requests[3].toolResults[0]).toContain("Blue");
  expect(yard.files()).toEqual({ ".barn/config.json": expect.stringContaining("mkdir") });

  await button(page, "1 job").click();
  const jobs = page.getByRole("complementary", { name: "Jobs" });
  await expect(jobs).toContainText("serving 42");
  await inspect(page, "jobs");
  await button(jobs, "Stop").click();
  await expect(jobs).toContainText("stopped");
});

test("a plan is approved into Full-auto, and its changes are commented on and reverted by hunk", async ({
  prepare,
  launch,
}) => {
  const before = Array.from({ length: 30 }, (_, index) => `const line${index + 1} = ${index + 1};\n`).join("");
  const edit = (number) =>
    callsTool("edit", { path: "a.js", old_string: `= ${number};`, new_string: `= "${number}";` });
  const yard = await prepare(
    [
      callsTool("read", { path: "a.js" }),
      says("## Plan\n\n1. Quote the first\n2. Quote the last"),
      edit(1),
      edit(30),
      says("Quoted."),
      says("Noted."),
    ],
    { files: { "a.js": before } },
  );
  const { page, resize } = await launch(yard);
  await send(page, "/plan quote them");
  await expect(button(page, "Mode: Plan")).toBeVisible();
  await expect(page.getByRole("heading", { name: "Approve this plan?" })).toBeVisible();
  await inspect(page, "plan");
  await button(page, "Approve in Full-auto").click();
  await expect(transcript(page)).toContainText("Quoted.");
  await expect(button(page, "Mode: Full-auto")).toBeVisible();
  await idle(page);
  await transcript(page)
    .getByRole("button", { name: /^Edit a\.js/ })
    .first()
    .click();
  await expect(transcript(page).getByRole("group", { name: "Changes to a.js" })).toContainText('line1 = "1"');

  await send(page, "/diff");
  const review = page.getByRole("complementary", { name: "Review" });
  await button(review, "Revert hunk").first().click();
  await expect.poll(() => yard.read("a.js")).toBe(before.replace("= 30;", '= "30";'));
  await expect(button(review, "Revert hunk")).toHaveCount(0);
  await button(review, "Comment on line 30").click();
  await page.keyboard.type("why a string?");
  await resize(900, 600);
  await inspect(page, "review-small");
  await page.keyboard.press("Enter");
  await expect.poll(() => yard.model.requests.at(-1)!.prompts.at(-1)).toMatch(/a\.js:30[^]*why a string\?/);
  await button(review, "Revert all").click();
  await expect.poll(() => yard.read("a.js")).toBe(before);
});

test("a project's requests wait for trust, its faults are named, and Settings edits the config", async ({
  prepare,
  launch,
}) => {
  const yard = await prepare([], {
    files: { ".barn/config.json": '{ "mode": "auto" }', ".barn/agent/broken.md": "---\nsteps: [\n---\nHello" },
  });
  const { page } = await launch(yard);
  const trust = page.getByRole("region", { name: "Trust this project" });
  await expect(trust).toContainText(/mode.*auto/);
  await expect(button(page, "Mode: Ask")).toBeVisible();
  await inspect(page, "trust");
  await button(trust, "Trust").click();
  await expect(button(page, "Mode: Full-auto")).toBeVisible();
  await expect(page.getByText(/broken\.md/)).toBeVisible();

  await page.keyboard.press("ControlOrMeta+,");
  await page.getByLabel("Theme", { exact: true }).selectOption("dark");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  const budget = page.getByLabel("Budget", { exact: true });
  await budget.fill("lots");
  await budget.press("Enter");
  await expect(page.getByRole("alert")).toContainText("budget");
  await budget.fill("2.5");
  await budget.press("Enter");
  await expect
    .poll(() => JSON.parse(yard.read("../home/.barn/config.json")))
    .toMatchObject({ theme: "dark", goal: { budget: 2.5 } });
  await page.getByLabel("Theme", { exact: true }).scrollIntoViewIfNeeded();
  await inspect(page, "settings");
  await button(page, "Reset Budget").click();
  await expect(budget).toHaveValue("5");

  await page.getByLabel("Deny", { exact: true }).fill("rm *\n\ngit push*");
  await page.keyboard.press("Tab");
  await expect
    .poll(() => JSON.parse(yard.read("../home/.barn/config.json")).permission)
    .toEqual({ bash: { deny: ["rm *", "git push*"] } });
  await inspect(page, "settings-permissions");

  await button(page, "This project").click();
  await button(page, "Revoke").click();
  await runCommand(page, "Go to the prompt");
  await expect(promptBox(page)).toBeFocused();
  await expect(trust).toBeVisible();

  yard.write(".barn/config.json", '{ "mode": oops }');
  await button(page, "Edit the config").click();
  await expect(page.getByRole("textbox", { name: /^Contents of/ })).toContainText("oops");
  await inspect(page, "broken-config");
});
