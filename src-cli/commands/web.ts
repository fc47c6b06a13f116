import { Argument, type Command } from "commander";
import { searchServiceNames, searchServices, type SearchService } from "../../src-engine/protocol/methods/toolbox.ts";
import { readSecret, subcommand } from "../manage.ts";
import { print, printJson } from "../output.ts";

export default function define(program: Command): void {
  const web = program.command("web").description("choose how agents search the web");

  subcommand(web, "show", "show the search service", async ({ engine, projectId, flags }) => {
    const chosen = await engine.call("web.get", { projectId });
    const { search, url, hasKey } = chosen;
    if (flags.json) printJson(chosen);
    else if (search === "off") print("Web search is off.");
    else print(`${searchServices[search].label}${url ? ` at ${url}` : ""}, with ${hasKey ? "a" : "no"} key.`);
  });
  subcommand<[SearchService | "off"], { url?: string; key?: boolean }>(
    web,
    "use",
    "choose a search service, or off",
    async ({ engine, flags }, search) =>
      engine.call("web.set", { search, url: flags.url, key: flags.key ? await readSecret("API key") : undefined }),
  )
    .addArgument(new Argument("<service>").choices([...searchServiceNames, "off"]))
    .option("--url <url>", "its address, as for your own SearXNG")
    .option("--key", "ask for its key, or read it from standard input");
}
