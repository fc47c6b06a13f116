// `npm test`: runs every test that this machine can, and names the rest. With BARN_TEST_ALL set, a skipped test is a failure.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { hasDisplay, prepare, root } from "./prepare.mjs";

/** @typedef {{ name: string, status: string }} Result */
/** @typedef {{ title: string, suites?: Suite[], specs: { title: string, tests: { status: string, annotations: { description?: string }[] }[] }[] }} Suite */

/**
 * @param {(report: string) => string} command
 * @returns the JSON report that the command wrote
 */
function run(command) {
  const scratch = mkdtempSync(join(tmpdir(), "barn-report-"));
  const report = join(scratch, "report.json");
  const env = { ...process.env, PLAYWRIGHT_JSON_OUTPUT_FILE: report };
  if (spawnSync(command(report), { cwd: root, shell: true, stdio: "inherit", env }).status !== 0) process.exitCode = 1;
  const parsed = JSON.parse(readFileSync(report, "utf8"));
  rmSync(scratch, { recursive: true });
  return parsed;
}

/**
 * @param {Suite} suite
 * @returns {Result[]}
 */
function windowResults({ title: file, specs, suites = [] }) {
  const own = specs.flatMap(({ title, tests }) =>
    tests.map(({ status, annotations }) => ({
      name: [`${file}: ${title}`, ...annotations.flatMap(({ description }) => description ?? [])].join(" — "),
      status: status === "expected" ? "passed" : status,
    })),
  );
  return [...own, ...suites.flatMap(windowResults)];
}

prepare();
const xvfb =
  !hasDisplay && spawnSync("xvfb-run", ["--help"]).status === 0 ? 'xvfb-run -a -s "-screen 0 1920x1200x24" ' : "";

/** @type {{ testResults: { assertionResults: { fullName: string, status: string }[] }[] }} */
const engine = run((report) => `vitest run --reporter=default --reporter=json --outputFile.json="${report}"`);
/** @type {{ suites: Suite[] }} */
const app = run(() => `${xvfb}playwright test --reporter=list,json`);

const results = [
  ...engine.testResults
    .flatMap((file) => file.assertionResults)
    .map(({ fullName, status }) => ({ name: fullName, status })),
  ...app.suites.flatMap(windowResults),
];
const passed = results.filter(({ status }) => status === "passed");
const skipped = results.filter(({ status }) => ["skipped", "pending", "todo"].includes(status));
for (const { name } of skipped) console.log(`Skipped: ${name}`);
if (skipped.length > 0 && process.env.BARN_TEST_ALL) process.exitCode = 1;
console.log(
  `${passed.length} passed, ${results.length - passed.length - skipped.length} failed, ${skipped.length} skipped`,
);
