import { once } from "node:events";
import { readdirSync, watch } from "node:fs";
import { runBarn } from "../support/cli.ts";
import { edits, meeting, runs, task } from "../support/crew.ts";
import { byPrompt, callsTools, says } from "../support/scripted-model.ts";
import { promptBox, send, transcript } from "../support/window.ts";
import { button, expect, test } from "./fixtures.ts";

const reportOf = (page) => page.getByRole("region", { name: "Report" });

test("quitting during a merge lets it finish, and the goal resumes", async ({ prepare, launch }) => {
  const restarted = Promise.withResolvers<void>();
  const scripts = {
    "<many>": [runs("for n in $(seq 1000); do echo $n > $n.txt; done")],
    go: [callsTools(task("many")), { ...says("All there."), hold: restarted.promise }],
  };
  const yard = await prepare(byPrompt(scripts), { config: { mode: "auto", goal: { checks: ["test -f 1000.txt"] } } });
  const first = await launch(yard);
  const watcher = watch(yard.project);
  const merging = once(watcher, "change").finally(() => watcher.close());
  await send(first.page, "/goal go");
  await merging;
  await first.close();

  expect(readdirSync(yard.project)).toHaveLength(1000);
  restarted.resolve();
  const { page } = await launch(yard);
  await button(page, "Resume").click();
  await expect(reportOf(page)).toContainText("Verified");
  expect(yard.model.requests.filter(({ prompts, step }) => prompts[0].includes("<many>") && !step)).toHaveLength(1);
});

test("the app and three terminals merge into one file at once, and the window lists every chat", async ({
  prepare,
  launch,
}) => {
  const [own, ...others] = ["a", "b", "c", "d"];
  const together = meeting(4);
  const scripts = [own, ...others].flatMap((name) => [
    [`<${name}>`, [edits("shared.txt", `${name}=0`, `${name}=1`), together()]],
    [`go ${name}`, [callsTools(task(name))]],
  ]);
  const yard = await prepare(byPrompt(Object.fromEntries(scripts)), {
    files: { "shared.txt": "a=0\nb=0\nc=0\nd=0\n" },
    config: { mode: "auto" },
  });
  const { page } = await launch(yard);

  await send(page, `/goal go ${own}`);
  const ends = await Promise.all(others.map((name) => runBarn(yard, ["goal", `go ${name}`])));

  expect(ends).toMatchObject(others.map(() => ({ code: 0 })));
  await expect(reportOf(page)).toContainText("Unverified");
  await expect(page.getByRole("navigation").getByText("Scripted title")).toHaveCount(4);
  expect(yard.files()).toEqual({ "shared.txt": "a=1\nb=1\nc=1\nd=1\n" });
});

test("100 MB, dropped or pasted, is refused, and the draft stays", async ({ prepare, launch }) => {
  const { app, page } = await launch(await prepare([]));
  await promptBox(page).fill("My draft");

  await promptBox(page).evaluate((prompt) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(100_000_000)], "huge.log"));
    prompt.dispatchEvent(new DragEvent("drop", { bubbles: true, dataTransfer }));
  });
  await expect(page.getByText("huge.log is too large")).toBeVisible();

  await app.evaluate(async ({ BrowserWindow, clipboard }) => {
    await clipboard.writeText("hay bale\n".repeat(11_200_000));
    BrowserWindow.getAllWindows()[0].webContents.paste();
  });
  await expect(page.getByText("2,000,000 characters")).toBeVisible({ timeout: 30_000 });
  await expect(promptBox(page)).toHaveValue("My draft");
});

test("a proxy that only the system's settings name carries a remote request", async ({ prepare, launch }) => {
  const yard = await prepare([says("By way of the proxy.")], {
    config: { provider: { mock: { base_url: "http://models.invalid/v1" } } },
  });
  // The scripted server answers a request for any host, so it serves as the proxy.
  const { page } = await launch(yard, { flags: [`--proxy-server=${yard.model.origin}`] });

  await send(page, "hello");

  await expect(transcript(page)).toContainText("By way of the proxy.");
  expect(yard.model.requests[0].headers.host).toBe("models.invalid");
});
