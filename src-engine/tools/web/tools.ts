// The two web tools. Their work is loaded at the first call.
import * as z from "zod";
import fetchDescription from "../../../assets/tools/webfetch.md?raw";
import searchDescription from "../../../assets/tools/websearch.md?raw";
import type { Http } from "../../providers/http.ts";
import type { Home } from "../../support/home.ts";
import { defineTool, type Builtin } from "../builtin.ts";
import { webAddress } from "./address.ts";

export function webTools(home: Home, http: Http): Builtin[] {
  return [
    defineTool({
      name: "webfetch",
      description: fetchDescription,
      concurrent: true,
      limit: 50_000,
      input: z.object({ url: z.string().min(1), format: z.enum(["markdown", "text", "html"]).optional() }),
      title: ({ url }) => url,
      access: ({ url }) => ({ kind: "page", url: webAddress(url) }),
      run: async ({ url, format }, call) =>
        (await import("./fetch.ts")).fetchPage(http, webAddress(url), format === "html", call),
    }),
    defineTool({
      name: "websearch",
      description: searchDescription,
      concurrent: true,
      input: z.object({ query: z.string().min(1), limit: z.number().min(1).optional() }),
      title: ({ query }) => query,
      access: () => ({ kind: "search" }),
      run: async ({ query, limit }, { context }) =>
        (await import("./search.ts")).searchWeb(home, http, { query, limit }, context),
    }),
  ];
}
