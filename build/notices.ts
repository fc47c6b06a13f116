// Writes out/THIRD-PARTY-NOTICES.md: NOTICE.md, then the licence of each package that the build put in a bundle or ships beside one.
import { existsSync, globSync, readFileSync, writeFileSync } from "node:fs";
import manifest from "../package.json" with { type: "json" };

interface Entry {
  name: string;
  version: string;
  identifier?: string;
  text?: string;
}

const read = (path: string): string => readFileSync(path, "utf8");

function installed(name: string): Entry {
  const { version, license } = JSON.parse(read(`node_modules/${name}/package.json`));
  const text = globSync(`node_modules/${name}/LICENSE*`).map(read).join("\n");
  return { name, version, identifier: license, text };
}

// Vite lists the modules of each bundle. Fonts come in through style sheets, which it does not count.
const bundled = ["cli", "main", "renderer"].flatMap((part): Entry[] => JSON.parse(read(`out/${part}/licenses.json`)));
const imported = globSync("src-renderer/**/*.css")
  .flatMap((path) => [...read(path).matchAll(/@import "((?:@[^/"]+\/)?[^./"][^/"]*)/g)])
  .flatMap(([, name = ""]) => (existsSync(`node_modules/${name}`) ? [name] : []));
const entries = [...bundled, ...[...imported, ...Object.keys(manifest.dependencies)].map(installed)];

const sections = entries.map(({ name, version, identifier, text }) => {
  if (!identifier && !text) throw new Error(`${name} is bundled, and states no licence.`);
  const body = text ? `\`\`\`\`text\n${text.trim()}\n\`\`\`\`` : "The package holds no licence file.";
  return `## ${name} ${version} (${identifier ?? "see below"})\n\n${body}\n`;
});
writeFileSync("out/THIRD-PARTY-NOTICES.md", [read("NOTICE.md"), ...new Set(sections.toSorted())].join("\n"));
