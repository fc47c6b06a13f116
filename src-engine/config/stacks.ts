// What a project is built with, and how it is tested, judged from the files at its root.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { decodeText } from "../support/encoding.ts";

export interface Stack {
  names: string[];
  /** By purpose, such as "Test". */
  commands: Record<string, string>;
}

interface Root {
  /** Whether an entry's name matches, in any letter case. */
  has(pattern: RegExp): boolean;
  /** The text of all the entries that match. */
  read(pattern: RegExp): Promise<string>;
}

const nodeFrameworks = {
  next: "Next.js",
  nuxt: "Nuxt",
  "@angular/core": "Angular",
  "@sveltejs/kit": "SvelteKit",
  astro: "Astro",
  electron: "Electron",
  "@nestjs/core": "NestJS",
  react: "React",
  vue: "Vue",
  express: "Express",
  typescript: "TypeScript",
  vitest: "Vitest",
  jest: "Jest",
};

async function node({ has, read }: Root): Promise<Stack | false> {
  if (!has(/^package\.json$/i)) return false;
  const { parse } = await import("jsonc-parser");
  const manifest: Record<string, Record<string, string> | undefined> = parse(await read(/^package\.json$/i)) ?? {};
  const manager = has(/^pnpm-lock/i) ? "pnpm" : has(/^yarn\.lock$/i) ? "yarn" : has(/^bun\.lock/i) ? "bun" : "npm";
  const used = { ...manifest["dependencies"], ...manifest["devDependencies"] };
  // `npm init` writes a test script that always fails.
  const scripts = Object.entries({ test: "Test", lint: "Lint", typecheck: "Check types", build: "Build" }).filter(
    ([script]) => /^(?!.*no test specified)./.test(manifest["scripts"]?.[script] ?? ""),
  );
  return {
    names: ["Node.js", ...Object.entries(nodeFrameworks).flatMap(([name, label]) => (name in used ? label : []))],
    commands: Object.fromEntries(
      scripts.map(([script, purpose]) => [
        purpose,
        script === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${script}`,
      ]),
    ),
  };
}

async function python({ has, read }: Root): Promise<Stack | false> {
  const manifests = /^(pyproject\.toml|setup\.(py|cfg)|requirements.*\.txt|pipfile|tox\.ini)$/i;
  if (!has(manifests) && !has(/^(manage\.py|pytest\.ini)$/i)) return false;
  const text = await read(manifests);
  const run = has(/^uv\.lock$/i) ? "uv run " : has(/^poetry\.lock$/i) ? "poetry run " : "";
  const usesPytest = /pytest/i.test(text) || has(/^(pytest\.ini|conftest\.py)$/i);
  const test = usesPytest ? "pytest" : has(/^manage\.py$/i) ? "python3 manage.py test" : "python3 -m unittest discover";
  return {
    names: [
      "Python",
      ...["Django", "FastAPI", "Flask"].filter((name) => text.toLowerCase().includes(name.toLowerCase())),
    ],
    commands: { Test: run + test, ...(/\bruff\b/.test(text) && { Lint: `${run}ruff check` }) },
  };
}

type Detector = (root: Root) => Stack | false | Promise<Stack | false>;

const simple =
  (marker: RegExp, name: string, commands: Stack["commands"]): Detector =>
  ({ has }) =>
    has(marker) && { names: [name], commands };

const detectors: Detector[] = [
  node,
  python,
  simple(/^cargo\.toml$/i, "Rust", { Test: "cargo test", Lint: "cargo clippy", Build: "cargo build" }),
  simple(/^go\.mod$/i, "Go", { Test: "go test ./...", Lint: "go vet ./...", Build: "go build ./..." }),
  simple(/\.(slnx?|csproj|fsproj)$/i, ".NET", { Test: "dotnet test", Build: "dotnet build" }),
  simple(/^mix\.exs$/i, "Elixir", { Test: "mix test" }),
  simple(/^package\.swift$/i, "Swift", { Test: "swift test", Build: "swift build" }),
  ({ has }) =>
    has(/^pom\.xml$/i) && { names: ["Maven"], commands: { Test: `${has(/^mvnw$/) ? "./mvnw" : "mvn"} test` } },
  ({ has }) =>
    has(/^build\.gradle/i) && {
      names: ["Gradle"],
      commands: { Test: `${has(/^gradlew$/) ? "./gradlew" : "gradle"} test` },
    },
  ({ has }) =>
    has(/^composer\.json$/i) && {
      names: ["PHP"],
      commands: { Test: has(/^artisan$/) ? "php artisan test" : "vendor/bin/phpunit" },
    },
  ({ has }) =>
    has(/^gemfile$/i) && {
      names: ["Ruby"],
      commands: { Test: `bundle exec ${has(/^spec$/) ? "rspec" : "rake test"}` },
    },
  async ({ read }) =>
    /^test\s*:/m.test(await read(/^(gnu)?makefile$/i)) && { names: ["Make"], commands: { Test: "make test" } },
];

export async function detectStacks(directory: string): Promise<Stack[]> {
  const names = await readdir(directory);
  const textOf = (name: string): Promise<string> => readFile(join(directory, name)).then(decodeText, () => "");
  const root: Root = {
    has: (pattern) => names.some((name) => pattern.test(name)),
    read: async (pattern) => (await Promise.all(names.filter((name) => pattern.test(name)).map(textOf))).join("\n"),
  };
  return (await Promise.all(detectors.map(async (detect) => detect(root)))).filter((stack) => stack !== false);
}
