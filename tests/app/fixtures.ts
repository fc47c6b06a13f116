import { join } from "node:path";
import { AxeBuilder } from "@axe-core/playwright";
import { test as base, expect, type Page } from "@playwright/test";
import { scriptedModel, type Script, type ScriptedModel, type Step } from "../support/scripted-model.ts";
import { noElectron, openWindow } from "../support/window.ts";
import { makeYard, type Yard, type YardOptions } from "../support/yard.ts";

interface Fixtures {
  /** A scripted model and a yard, which are cleared away after the test. */
  prepare(
    script: Script,
    options?: Omit<YardOptions, "model"> & { side?: Step },
  ): Promise<Yard & { model: ScriptedModel }>;
  /** The real window on a yard. The test fails if its page throws. */
  launch: typeof openWindow;
}

export const test = base.extend<Fixtures>({
  prepare: async ({}, provide) => {
    const made = new AsyncDisposableStack();
    await provide(async (script, { side, ...options } = {}) => {
      const model = made.use(await scriptedModel(script, side));
      return { ...made.use(makeYard({ model, ...options })), model };
    });
    await made.disposeAsync();
  },
  // It names `prepare`, so that windows close before their folders are removed.
  launch: async ({ prepare: _ }, provide) => {
    base.skip(Boolean(noElectron), noElectron);
    const windows: Awaited<ReturnType<typeof openWindow>>[] = [];
    await provide(async (...args) => windows[windows.push(await openWindow(...args)) - 1]);
    for (const window of windows) await window.close();
    expect(windows.flatMap(({ errors }) => errors)).toEqual([]);
  },
});

/** Fails on a serious fault of accessibility. With SCREENSHOTS set to a folder, it also leaves a picture there. */
export async function inspect(page: Page, name: string) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
  // Electron cannot open the blank page in which axe would otherwise finish.
  const { violations } = await new AxeBuilder({ page })
    .setLegacyMode()
    .options({ iframes: false, resultTypes: ["violations"], preload: false })
    .analyze();
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect
    .soft(
      serious.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${name}: ${id}: ${node.html.slice(0, 160)} ${node.any[0]?.message ?? ""}`),
      ),
    )
    .toEqual([]);
}

export const button = (scope: Pick<Page, "getByRole">, name: string | RegExp) =>
  scope.getByRole("button", { name, exact: true });

/** Waits until the open chat's run has ended. */
export const idle = (page: Page) => expect(button(page, "Stop")).toBeHidden();

export { expect };
