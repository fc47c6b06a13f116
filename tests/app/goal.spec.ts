import { byPrompt, call, callsTool, callsTools, never, says } from "../support/scripted-model.ts";
import { noChromium, openBrowser, promptBox, runCommand, send, startServe, transcript } from "../support/window.ts";
import { config, files, finishedFiles, goal, script } from "./crew-goal.ts";
import { button, expect, inspect, test } from "./fixtures.ts";

const stageOf = (page) => page.getByRole("region", { name: "Crew stage" });
const reportOf = (page) => page.getByRole("region", { name: "Report" });

async function allowThree(page) {
  await expect(transcript(page).getByText("1 of 3")).toBeVisible();
  await button(page, "Allow once").click();
  await expect(transcript(page).getByText("1 of 2")).toBeVisible();
  await button(page, "Allow once").click();
  await expect(button(page, "Next question")).toBeHidden();
  await button(page, "Allow once").click();
}

test("a goal with three workers in Ask mode is answered, merged, reviewed and there after a restart", async ({
  prepare,
  launch,
}) => {
  const yard = await prepare(script, {
    files,
    config: { ...config, theme: "dark" },
    git: true,
    side: says("Add a --verbose flag"),
  });
  const first = await launch(yard);
  let { page } = first;
  await send(page, goal);

  await expect(transcript(page).getByText("1 of 3")).toBeVisible();
  await expect(page.getByRole("img", { name: "Needs you" })).toBeVisible();
  await expect(stageOf(page).getByRole("button", { name: /general|tester/ })).toHaveCount(3);
  expect(yard.files()).toEqual(files);
  await inspect(page, "goal-questions");
  await first.resize(900, 600);
  await expect(button(page, "Allow once")).toBeInViewport({ ratio: 1 });
  await inspect(page, "goal-questions-small");
  await first.resize(1280, 800);

  await page.reload();
  await allowThree(page);
  await expect(reportOf(page)).toContainText("Verified");
  await expect(reportOf(page)).toContainText("passes, failed before");
  await expect(page.getByRole("region", { name: "Plan" })).toContainText("3/3");
  await expect(page.getByRole("contentinfo")).toContainText(/main.*Context 110.*\$0\.0\d/);
  expect(yard.files()).toEqual(finishedFiles);

  await first.close();
  ({ page } = await launch(yard, { folder: null }));
  await expect(reportOf(page)).toContainText("Verified");
  await stageOf(page)
    .getByRole("button", { name: /tester.*done/i })
    .click();
  await expect(transcript(page)).toContainText("The test is written.");
  await button(page, "Back to the main chat").click();
  await button(page, "Fill the window").click();
  await expect(page.getByRole("navigation")).toBeHidden();
  await button(page, "Hide the stage").click();
  await expect(stageOf(page)).toBeHidden();
  await button(page, "Show the crew").click();
  await expect(stageOf(page)).toBeVisible();

  await button(page, "Review changes").click();
  const review = page.getByRole("complementary", { name: "Review" });
  await expect(review.getByRole("group", { name: "Changes to cli.mjs" })).toContainText("--verbose");
  await inspect(page, "goal-review");
  await review
    .getByRole("region", { name: /tester/ })
    .getByRole("button", { name: "Revert this agent's changes" })
    .click();
  await expect(page.getByText("Reverted 1 file.")).toBeVisible();
  expect(yard.files()["cli.test.mjs"]).toBeUndefined();
  await button(review, "Undo the last revert").click();
  await expect(page.getByText("Restored 1 file.")).toBeVisible();
  expect(yard.files()).toEqual(finishedFiles);
  await button(review, "Commit…").click();
  await expect(review.getByLabel("Commit message")).toHaveValue(/--verbose/);
  await button(review, "Commit").click();
  await expect(page.getByText(/^Committed/)).toBeVisible();
  expect(yard.git("status", "--porcelain")).toBe("");

  await runCommand(page, "Audit log");
  await expect(page.getByRole("row", { name: /approved/ })).toHaveCount(3);
  await inspect(page, "audit");
});

test("a goal runs in a browser through barn serve", async ({ prepare }) => {
  test.skip(Boolean(noChromium), noChromium);
  const yard = await prepare(script, { files });
  await using server = await startServe(yard);
  await using browser = await openBrowser(server.url);
  const { page } = browser;

  await button(page, "Open a folder").click();
  await page.getByRole("combobox", { name: "Folder" }).fill(`${yard.scratch}/pro`);
  await page.getByRole("option", { name: "project", exact: true }).click();
  await page.getByRole("option", { name: `Open ${yard.project}` }).click();
  await promptBox(page).fill(goal);
  await page.getByLabel("Done when").fill("node cli.test.mjs");
  await page.getByLabel("Budget").fill("lots");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("number of dollars");
  await page.getByLabel("Budget").fill("2");
  await inspect(page, "browser-goal");
  await button(page, "Dismiss").click();
  await button(page, "Send").click();
  await allowThree(page);
  await expect(reportOf(page)).toContainText("Verified");
  await expect(stageOf(page).getByRole("button", { name: /(general|tester).*done/i })).toHaveCount(3);
  expect(yard.files()).toEqual(finishedFiles);

  await server.stop();
  await expect(page.getByText("The connection to barn serve was lost.")).toBeVisible();
  expect(browser.errors).toEqual([]);
});

test("a newcomer with no model watches the demo", async ({ prepare, launch }) => {
  const yard = await prepare([], { config: { provider: { mock: undefined }, model: undefined } });
  const { page } = await launch(yard, { folder: null });
  await expect(page.getByRole("heading", { name: "Barnraiser" })).toBeVisible();
  await inspect(page, "welcome");
  await button(page, "Watch a demo").click();
  await expect(stageOf(page).getByRole("button", { name: /tester/ })).toBeVisible();
  await expect(page.getByRole("heading", { name: /^Demo/ })).toBeVisible();
  await inspect(page, "demo");
  expect(yard.model.requests).toEqual([]);
});

test("a worker is sent a message and stopped from its session, and an interrupted run resumes", async ({
  prepare,
  launch,
}) => {
  const step = Promise.withResolvers<void>();
  let restarted = false;
  const yard = await prepare(
    byPrompt({
      "Job one": [
        { ...callsTool("glob", { pattern: "*" }), hold: step.promise },
        (request) => ({ text: `Heard: ${request.prompts.at(-1)}`, hold: never }),
      ],
      "look around": [
        callsTools(call("task", { agent: "explore", description: "Look", prompt: "Job one" })),
        () => (restarted ? says("Picked up again.") : { text: "Wrapping up, with much still to say.", hold: never }),
        says("Picked up again."),
      ],
    }),
  );
  const first = await launch(yard);
  await send(first.page, "look around");
  await stageOf(first.page)
    .getByRole("button", { name: /explore/ })
    .click();
  await expect(promptBox(first.page)).toHaveAttribute("placeholder", "Message this worker");
  await send(first.page, "try the docs");
  await expect(transcript(first.page)).toContainText("Joins at the next step");
  step.resolve();
  await expect(transcript(first.page)).toContainText(/Heard: .*try the docs/s);
  await button(first.page, "Stop this worker").click();
  await expect(stageOf(first.page).getByRole("button", { name: /explore.*stopped/i })).toBeVisible();
  await button(first.page, "Back to the main chat").click();
  await expect(transcript(first.page)).toContainText("Wrapping up");

  await first.close();
  restarted = true;
  const { page } = await launch(yard);
  await button(page, "Resume").click();
  await expect(transcript(page)).toContainText("Picked up again.");
  await expect(button(page, "Resume")).toBeHidden();
});
