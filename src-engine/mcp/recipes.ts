// Servers that can be added with one click. A secret is kept in auth.json, and named here as ${VARIABLE}.
import type { McpRecipe } from "../protocol/methods/mcp.ts";

const npx = (...args: string[]): McpRecipe["server"] => ({ command: "npx", args: ["-y", ...args] });
const bearer = (url: string, variable: string, label: string): Pick<McpRecipe, "server" | "input"> => ({
  server: { url, headers: { Authorization: `Bearer \${${variable}}` } },
  input: { variable, label, secret: true },
});

export const recipes: McpRecipe[] = [
  {
    name: "github",
    label: "GitHub",
    description: "Issues and pull requests",
    ...bearer("https://api.githubcopilot.com/mcp/", "GITHUB_TOKEN", "Personal access token"),
  },
  { name: "playwright", label: "Playwright", description: "Drive a browser", server: npx("@playwright/mcp@latest") },
  {
    name: "chrome-devtools",
    label: "Chrome DevTools",
    description: "Debug and profile a page",
    server: npx("chrome-devtools-mcp@latest", "--no-usage-statistics"),
  },
  {
    name: "context7",
    label: "Context7",
    description: "Current docs for libraries",
    server: { url: "https://mcp.context7.com/mcp" },
  },
  {
    name: "filesystem",
    label: "Filesystem",
    description: "Files in another folder",
    server: npx("@modelcontextprotocol/server-filesystem", "${FOLDER}"),
    input: { variable: "FOLDER", label: "Folder", secret: false },
  },
  {
    name: "memory",
    label: "Memory graph",
    description: "Facts that span projects",
    server: npx("@modelcontextprotocol/server-memory"),
  },
  { name: "sentry", label: "Sentry", description: "Errors and traces", server: { url: "https://mcp.sentry.dev/mcp" } },
  {
    name: "linear",
    label: "Linear",
    description: "Issues and projects",
    ...bearer("https://mcp.linear.app/mcp", "LINEAR_API_KEY", "API key"),
  },
  {
    name: "notion",
    label: "Notion",
    description: "Pages and databases",
    server: { url: "https://mcp.notion.com/mcp" },
  },
  {
    name: "stripe",
    label: "Stripe",
    description: "Payments and customers",
    ...bearer("https://mcp.stripe.com", "STRIPE_API_KEY", "Restricted API key"),
  },
  {
    name: "sql",
    label: "SQL database",
    description: "Query through DBHub",
    server: npx("@bytebase/dbhub@latest", "--transport", "stdio", "--dsn", "${DSN}"),
    input: { variable: "DSN", label: "Connection string", secret: true },
  },
  {
    name: "brave-search",
    label: "Brave Search",
    description: "Web, news and images",
    server: {
      ...npx("@brave/brave-search-mcp-server", "--transport", "stdio"),
      env: { BRAVE_API_KEY: "${BRAVE_API_KEY}" },
    },
    input: { variable: "BRAVE_API_KEY", label: "API key", secret: true },
  },
];
