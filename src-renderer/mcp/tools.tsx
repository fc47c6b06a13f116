import { Plus } from "lucide-react";
import { engine } from "../state/engine.ts";
import { configChanged, useQuery } from "../state/query.ts";
import { useSetup } from "../state/setup.ts";
import { attempt } from "../state/toasts.ts";
import { useWorkspace } from "../state/workspace.ts";
import { Button } from "../ui/button.tsx";
import { Entries, EntryList } from "../ui/entries.tsx";
import { Page } from "../ui/page.tsx";
import { Loaded, Notice } from "../ui/status.tsx";
import { ServerCard, serversChanged } from "./server-card.tsx";
import { addCustom, addRecipe } from "./server-forms.tsx";
import { ToolRow } from "./tool-row.tsx";
import { WebSearch } from "./web-search.tsx";
import "./mcp.css";

/** The project's servers that wait for trust, each with exactly what it would run. */
function Untrusted({ projectId }: { projectId: string }) {
  const waiting = useSetup((setup) => setup.trust)?.filter(({ key, trusted }) => key[0] === "mcp" && !trusted);
  return waiting?.map(({ id, file, text }) => {
    const trust = (
      <Button small onClick={() => void attempt(engine.call("trust.grant", { projectId, ids: [id] }))}>
        Trust
      </Button>
    );
    return (
      <Notice key={id} level="warning" actions={trust}>
        {file} names a server, which would run with your rights.{"\n"}
        <code>{text}</code>
      </Notice>
    );
  });
}

function Recipes({ projectId, taken }: { projectId?: string; taken: string[] }) {
  const recipes = useQuery("mcp.recipes", {}).data?.filter(({ name }) => !taken.includes(name));
  return (
    <Entries title="Add from a recipe">
      <div className="recipes">
        {recipes?.map((recipe) => (
          <button
            key={recipe.name}
            type="button"
            className="card row recipe"
            title={recipe.server.url ?? [recipe.server.command, ...(recipe.server.args ?? [])].join(" ")}
            onClick={() => addRecipe(projectId, recipe)}
          >
            <span className="grow">
              <span className="truncate">{recipe.label}</span>
              <span className="small faint truncate">{recipe.description}</span>
            </span>
            <Plus className="faint" />
          </button>
        ))}
      </div>
    </Entries>
  );
}

function BuiltIns({ projectId }: { projectId?: string }) {
  const tools = useQuery("tool.list", { projectId }, configChanged).data?.filter(({ server }) => server === null) ?? [];
  return (
    <Entries title="Built-in tools">
      <EntryList>
        {tools.map((tool) => (
          <ToolRow
            key={tool.name}
            projectId={projectId}
            tool={{ ...tool, id: tool.name, description: tool.description.replace(/(?<=\.)\s[^]*/, "") }}
          />
        ))}
      </EntryList>
    </Entries>
  );
}

export default function Tools() {
  const projectId = useWorkspace((state) => state.projectId) ?? undefined;
  const query = useQuery("mcp.list", { projectId }, serversChanged);
  const add = (
    <Button icon={Plus} onClick={() => addCustom(projectId)}>
      Add a server
    </Button>
  );
  return (
    <Page title="Tools and MCP">
      <Loaded query={query}>
        {(servers) => (
          <>
            <Entries title="MCP servers" actions={add}>
              {projectId && <Untrusted projectId={projectId} />}
              {servers.length === 0 && (
                <p className="entries-none">
                  An MCP server gives agents more tools. Choose a recipe below, or add any program or URL.
                </p>
              )}
              {servers.map((server) => (
                <ServerCard key={server.name} projectId={projectId} server={server} />
              ))}
            </Entries>
            <Recipes projectId={projectId} taken={servers.map(({ name }) => name)} />
            <WebSearch projectId={projectId} />
            <BuiltIns projectId={projectId} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
