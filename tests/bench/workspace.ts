// The chat workspace in the real window. Each time is taken in the page, from an input to the frame that shows its result.
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { loadavg } from "node:os";
import { join } from "node:path";
import { text as readBody } from "node:stream/consumers";
import { setTimeout as delay } from "node:timers/promises";
import type { Page } from "@playwright/test";
import { seedChats } from "../support/seed.ts";
import { noElectron, openWindow, promptBox, send } from "../support/window.ts";
import { makeYard } from "../support/yard.ts";

const words = "barn hay loft beam rafter plank gable silo trough fence meadow tractor harvest orchard paddock".split(
  " ",
);
const word = (number: number) => words[number % words.length];
const sentence = (seed: number, length: number) =>
  Array.from({ length }, (_, at) => word(seed * 7 + at * at + (seed >> 3))).join(" ");

function reply(seed: number) {
  const code = `\`\`\`ts\nexport function ${word(seed)}${seed}(count: number) {\n  return count * ${seed}; // ${sentence(seed, 5)}\n}\n\`\`\``;
  const table = `| name | size |\n| --- | --- |\n| ${word(seed)} | ${seed} |\n| ${word(seed + 1)} | 2 |`;
  return [
    `**${word(seed)}** ${sentence(seed, 40)}.`,
    `- ${sentence(seed, 6)}\n- \`${word(seed)}\``,
    seed % 3 ? code : table,
  ].join("\n\n");
}

const streamed = `${Array.from({ length: 60 }, (_, seed) => `## Part ${seed}\n\n${reply(seed)}`)
  .join("\n\n")
  .slice(0, 20_000)}\n\nTHE-END`;
const DELTAS_A_SECOND = 200;
const DELTA_LENGTH = 10;
let lastDeltaAt = 0;

const server = createServer(async (request, response) => {
  const send = (delta, finish_reason: string | null = null) =>
    response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta, finish_reason }] })}\n\n`);
  if (request.method !== "POST") return void response.writeHead(404).end();
  const text = JSON.parse(await readBody(request)).tools ? streamed : "Title";
  response.writeHead(200, { "content-type": "text/event-stream" });
  const start = performance.now();
  for (let count = 0; count * DELTA_LENGTH < text.length; count++) {
    await delay(Math.max(0, start + (count * 1000) / DELTAS_A_SECOND - performance.now()));
    send({ content: text.slice(count * DELTA_LENGTH, (count + 1) * DELTA_LENGTH) });
  }
  if (text === streamed) lastDeltaAt = Date.now();
  send({}, "stop");
  response.end("data: [DONE]\n\n");
});

/** Milliseconds from the input that `act` makes until `shown`, a condition in the page, has been painted. */
async function time(page: Page, input: string, act: () => Promise<unknown>, shown: string) {
  await page.evaluate(`window.timing = new Promise((resolve) => addEventListener("${input}", ({ timeStamp }) => {
    const look = () => (${shown}) ? setTimeout(() => resolve(performance.now() - timeStamp)) : requestAnimationFrame(look);
    requestAnimationFrame(look);
  }, { once: true, capture: true })); 0`);
  await act();
  const ms = await page.evaluate<number>("timing");
  await delay(200);
  return ms;
}

const rowInView = (test: string) => `[...document.querySelectorAll("[role=log] [data-index]")].some((row) => {
  const { top, bottom } = row.getBoundingClientRect();
  return (${test}) && row.checkVisibility({ visibilityProperty: true }) && top < innerHeight && bottom > 40;
})`;
const firstOptionHas = (text: string) =>
  `document.querySelector("[role=option]")?.textContent.includes(${JSON.stringify(text)})`;

function report(name: string, target: number, times: number[]) {
  const sorted = times.toSorted((a, b) => a - b).map(Math.round);
  console.log(`| ${name} | ${target} ms | ${sorted[sorted.length >> 1]} ms | ${sorted.at(-1)} ms |`);
}

async function measure() {
  await once(server.listen(0, "127.0.0.1"), "listening");
  using yard = makeYard({ model: { origin: `http://127.0.0.1:${(server.address() as any).port}` } as any });
  const chatText = (chat: number) => (index: number) =>
    index % 2 ? reply(index) : `${sentence(index, 12)} ticket-${chat}-${index};`;
  await seedChats(
    yard,
    Array.from({ length: 10 }, (_, chat) => ({ title: `Chat ${chat}`, length: 10_000, text: chatText(chat) })),
  );
  const fileName = (number: number) => `${word(number)}-${word(number >> 4)}-${number}.ts`;
  for (let number = 0; number < 100_000; number++) {
    const folder = join(yard.project, "packages", word(Math.floor(number / 100)), `part${Math.floor(number / 100)}`);
    if (number % 100 === 0) mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, fileName(number)), "");
  }

  for (let number = 0; number < 12; number++) yard.write(`${word(number)}.config.ts`, "");

  await using window = await openWindow(yard);
  const { page } = window;
  await promptBox(page).waitFor();
  await delay(1000);
  console.log(`| | target | median | worst |\n| --- | --- | --- | --- |`);

  const opens: number[] = [];
  for (let chat = 0; chat < 10; chat++) {
    const open = () => page.getByRole("button", { name: `Chat ${chat}`, exact: true }).click();
    opens.push(await time(page, "click", open, rowInView(`row.textContent.includes("ticket-${chat}-9998;")`)));
  }
  report("Open a chat of 10,000 messages", 100, opens);

  const jumps: number[] = [];
  for (const share of [0.5, 0.03, 0.81, 0.27, 0.64, 0, 0.92, 0.15, 0.73, 0.38]) {
    const jump = () =>
      page.getByRole("log").evaluate((log, to) => {
        log.dispatchEvent(new Event("jump"));
        log.scrollTop = log.scrollHeight * to;
      }, share);
    jumps.push(await time(page, "jump", jump, rowInView(`Math.abs(row.dataset.index - ${share * 10_000}) < 300`)));
  }
  report("Jump to any point of it", 100, jumps);

  await page.keyboard.press("ControlOrMeta+Shift+F");
  const searches: number[] = [];
  for (const query of [
    "ticket-3-4242;",
    "count * 77;",
    "orchard",
    "ticket-8-10;",
    "(count: number)",
    "ticket-0-2",
    "beam",
    "ticket-5-9000",
  ]) {
    const marked = `document.querySelector("[role=option] mark")?.textContent === ${JSON.stringify(query)}`;
    searches.push(await time(page, "input", () => page.getByRole("combobox").fill(query), marked));
  }
  report("Search 100,000 messages", 30, searches);
  await page.keyboard.press("Escape");

  await page.keyboard.press("ControlOrMeta+N");
  report("First `@` in 100,000 files, which lists them", 50, [
    await time(page, "input", () => promptBox(page).fill("@"), firstOptionHas(".ts")),
  ]);
  const keys: number[] = [];
  for (const number of [73_214, 518, 99_999, 40_404, 12_345]) {
    for (const query of [`${number}.ts`, fileName(number - 1), fileName(number).replace(/(?<=\w)[aeiou]|-/g, "")]) {
      const wanted = query.includes("-") ? query : `-${number}.ts`;
      keys.push(await time(page, "input", () => promptBox(page).fill(`@${query}`), firstOptionHas(wanted)));
    }
  }
  report("`@` completion in 100,000 files, a key", 50, keys);

  await send(page, "stream");
  const { shownAt, longest } = await page.evaluate(
    () =>
      new Promise<{ shownAt: number; longest: number }>((resolve) => {
        let longest = 0;
        new PerformanceObserver(
          (list) => (longest = Math.max(longest, ...list.getEntries().map(({ duration }) => duration))),
        ).observe({ type: "longtask" });
        const look = () =>
          document.querySelector("[role=log] .markdown")?.lastChild?.textContent?.trimEnd().endsWith("THE-END")
            ? setTimeout(() => resolve({ shownAt: Date.now(), longest }))
            : requestAnimationFrame(look);
        look();
      }),
  );
  report("20 KB of Markdown at 200 deltas a second: longest task over 50 ms (0 for none)", 50, [longest]);
  report("The same: whole after the last delta", 100, [shownAt - lastDeltaAt]);
  console.log(`Load average: ${loadavg()[0].toFixed(1)}`);
}

if (noElectron) console.log(`Skipped the workspace benchmark. ${noElectron}.`);
else await measure().finally(() => server.close());
