import { readFileSync } from "node:fs";
import { join } from "node:path";
import { edits, meeting, pins, runs, task } from "../support/crew.ts";
import { byPrompt, callsTools, never, says } from "../support/scripted-model.ts";
import { send, transcript } from "../support/window.ts";
import { button, expect, inspect, test } from "./fixtures.ts";

const reportOf = (page) => page.getByRole("region", { name: "Report" });

test("16 writers and the user's own edit merge, and a true conflict is kept and reported", async ({
  prepare,
  launch,
}) => {
  const text = Array.from({ length: 36 }, (_, n) => `line ${n}.\n`).join("");
  const lines = Array.from({ length: 16 }, (_, n) => 2 * n);
  const meet = meeting(17);
  const yard = await prepare(
    byPrompt({
      Goal: [callsTools(...lines.map((n) => task(`w${n}`)), task("rival"))],
      ...Object.fromEntries(lines.map((n) => [`<w${n}>`, [edits("a.txt", `line ${n}.`, `worker ${n}.`), meet()]])),
      "<rival>": [
        edits("a.txt", "line 34.", "rival 34."),
        () => (yard.write("a.txt", text.replace("line 34.", "user 34.")), meet()()),
      ],
    }),
    { git: true, files: { "a.txt": text }, config: { mode: "auto", goal: { parallel: 17 } } },
  );
  const repository = () => [readFileSync(join(yard.project, ".git/index")), yard.git("show-ref", "--head")];
  const before = repository();
  const { page } = await launch(yard);

  await send(page, "/goal write");

  await expect(reportOf(page).getByRole("listitem").filter({ hasText: "rival" })).toContainText(
    /Not merged.*Its work is kept in/s,
    { timeout: 30_000 },
  );
  expect(yard.read("a.txt")).toBe(
    lines.reduce((all, n) => all.replace(`line ${n}.`, `worker ${n}.`), text.replace("line 34.", "user 34.")),
  );
  expect(repository()).toEqual(before);
  await inspect(page, "conflict");
});

test("after kill -9 a goal resumes, is repaired and verified, and is undone around a later edit", async ({
  prepare,
  launch,
}) => {
  let killed = false;
  const yard = await prepare(
    byPrompt({
      Goal: [pins("test -f made.txt"), callsTools(task("a")), says("Done!"), runs("touch made.txt")],
      "<a>": [runs("echo more >> a.txt; rm gone.txt"), () => (killed ? says("done") : { text: "Hm", hold: never })],
    }),
    { files: { "a.txt": "one\ntwo\n", "gone.txt": "precious" }, config: { mode: "auto" } },
  );
  const first = await launch(yard);
  await send(first.page, "/goal change things");
  await expect.poll(() => yard.model.requests.length).toBe(4);
  const closed = first.app.waitForEvent("close");
  first.app.process().kill("SIGKILL");
  await closed;
  killed = true;

  const { page } = await launch(yard);
  await page.getByRole("region", { name: "Chats" }).getByRole("button").filter({ hasText: /\w/ }).first().click();
  await button(page, "Resume").click();

  await expect(reportOf(page)).toContainText("Verified");
  await expect(transcript(page)).toContainText("Repair round 1 of 3");
  expect(yard.files()).toEqual({ "a.txt": "one\ntwo\nmore\n", "made.txt": "" });
  yard.write("a.txt", "mine\ntwo\nmore\n");
  await button(page, "Review changes").click();
  await button(page, /^Revert (the run|all)$/).click();
  await expect.poll(yard.files).toEqual({ "a.txt": "mine\ntwo\n", "gone.txt": "precious" });
});
