import { messageOf } from "../protocol/errors.ts";
import { plural } from "../protocol/format.ts";
import type { doctorMethods, Finding } from "../protocol/methods/doctor.ts";
import { realFolder } from "../support/paths.ts";
import { ripgrep } from "../support/ripgrep.ts";
import { findBash } from "../tools/environment.ts";
import { git } from "../workspace/git.ts";
import type { Handlers, Services } from "./services.ts";

type Verdict = Omit<Finding, "check">;
/** A check that throws has failed. */
type Check = (services: Services, directory: string) => Promise<Verdict[]>;

const ok = (text: string): Verdict => ({ status: "ok", text });
const warning = (text: string): Verdict => ({ status: "warning", text });
const failed = (text: string): Verdict => ({ status: "failed", text });

const checks: Record<Finding["check"], Check> = {
  git: async ({ home }) => [ok((await git(["--version"], { cwd: home.dir, env: home.env })).trim())],

  shell: async ({ home }) => [ok(findBash(home.env))],

  async search({ home }) {
    const lines: string[] = [];
    const complaint = await ripgrep(["--version"], { cwd: home.dir }, (line) => lines.push(line) > 0);
    return [lines[0] ? ok(lines[0]) : failed(`ripgrep does not start: ${complaint}`)];
  },

  async sandbox({ toolbox }) {
    const problem = await toolbox.shell.sandbox.problem();
    return [problem ? warning(`Full-auto has no sandbox: ${problem}. See "barn help permissions".`) : ok("It starts.")];
  },

  async config({ configs }, directory) {
    const { layers, warnings } = await configs.load(directory);
    return [ok(layers.map(({ path }) => path).join(", ") || "No file, so the defaults."), ...warnings.map(warning)];
  },

  async providers({ configs, providers }, directory) {
    const setup = await configs.load(directory).catch(() => null);
    if (!setup) return [warning("Not checked, since the config is broken.")];
    const accounts = await providers.accounts();
    const inUse = (await accounts.list(directory)).providers.filter(({ status }) =>
      /connected|unreachable/.test(status),
    );
    const answers = inUse.map(({ id, label }) =>
      accounts.liveModels(id, directory).then(
        (models) => ok(`${label} offers ${plural(models.length, "model")}.`),
        (error: unknown) => warning(messageOf(error)),
      ),
    );
    // Only the default model's provider has to answer.
    const usual = async (): Promise<Verdict> => {
      const { ref, provider } = await accounts.modelInfo(
        setup.settings,
        (await providers.resolve(setup.settings, undefined)).ref,
      );
      const answer = await answers[inUse.findIndex(({ id }) => id === provider)];
      return answer?.status === "warning"
        ? failed(`The default model, ${ref}, is out of reach.`)
        : ok(`The default model is ${ref}.`);
    };
    return Promise.all([...answers, usual().catch((error: unknown) => failed(messageOf(error)))]);
  },

  async database({ store: { db } }) {
    db.verify();
    return [ok(`${db.path} is sound.`)];
  },
};

export default function handlers(services: Services): Handlers<typeof doctorMethods> {
  return {
    async "doctor.run"(input) {
      const directory = realFolder(input.directory, services.home.userDir);
      const findings = (Object.keys(checks) as Finding["check"][]).map(async (check) => {
        const verdicts = await checks[check](services, directory).catch((error: unknown) => [failed(messageOf(error))]);
        return verdicts.map((verdict) => ({ check, ...verdict }));
      });
      return (await Promise.all(findings)).flat();
    },
  };
}
