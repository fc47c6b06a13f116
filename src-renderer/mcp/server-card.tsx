import { ChevronRight, ExternalLink } from "lucide-react";
import { useState } from "react";
import type { EngineEvent } from "../../src-engine/protocol/events.ts";
import { formatTokens, plural } from "../../src-engine/protocol/format.ts";
import type { McpServerInfo } from "../../src-engine/protocol/methods/mcp.ts";
import { Output } from "../code/output.tsx";
import { engine } from "../state/engine.ts";
import { useQuery } from "../state/query.ts";
import { attempt } from "../state/toasts.ts";
import { Button } from "../ui/button.tsx";
import { confirmThen } from "../ui/dialog.tsx";
import { Badge, Notice, Spinner } from "../ui/status.tsx";
import type { Tone } from "../ui/status.tsx";
import { Switch } from "../ui/switch.tsx";
import { askForSecrets } from "./server-forms.tsx";
import { ToolRow } from "./tool-row.tsx";

type Named = { projectId?: string; name: string };

const states: Record<McpServerInfo["state"], [string, Tone]> = {
  off: ["off", "neutral"],
  idle: ["starts when used", "neutral"],
  starting: ["starting", "neutral"],
  running: ["running", "green"],
  failed: ["failed", "red"],
  login: ["needs a login", "amber"],
};

export const serversChanged = ({ type }: EngineEvent): boolean => type === "mcp.changed" || type === "config.changed";

function Log({ named }: { named: Named }) {
  const { data } = useQuery("mcp.log", named, (event) => event.type === "mcp.logged" && event.name === named.name);
  return data ? <Output text={data} follow /> : <p className="muted">It has logged nothing.</p>;
}

function Login({ named }: { named: Named }) {
  const [url, setUrl] = useState<string>();
  async function logIn(): Promise<void> {
    const started = await engine.call("mcp.startLogin", named);
    setUrl(started.url);
    window.open(started.url, "_blank", "noreferrer");
    await engine.call("mcp.finishLogin", named).finally(() => setUrl(undefined));
  }
  return (
    <Button
      small
      icon={ExternalLink}
      onClick={() => (url ? window.open(url, "_blank", "noreferrer") : void attempt(logIn()))}
    >
      {url ? "Open the page again" : "Log in"}
    </Button>
  );
}

export function ServerCard({ projectId, server }: { projectId?: string; server: McpServerInfo }) {
  const { name, state, problem, tools, tokens, onDemand, variables, target } = server;
  const named = { projectId, name };
  const [open, setOpen] = useState(false);
  const [tab, setTab] = useState("Tools");
  const [label, tone] = states[state];
  const remove = (): void =>
    confirmThen(
      { title: `Remove ${name}?`, text: "It is stopped, and its secrets are forgotten.", verb: "Remove" },
      () => engine.call("mcp.remove", named),
    );
  const start = (
    <Button
      small
      disabled={state === "off" || state === "starting"}
      onClick={() => void attempt(engine.call("mcp.connect", named))}
    >
      {state === "running" ? "Restart" : state === "failed" ? "Try again" : "Start"}
    </Button>
  );
  const secrets = variables.length > 0 && (
    <Button small onClick={() => askForSecrets(named, variables)}>
      Secrets
    </Button>
  );
  return (
    <section className="card server" aria-label={name}>
      <div className="row server-head">
        <button type="button" className="row grow" aria-expanded={open} onClick={() => setOpen(!open)}>
          <ChevronRight className="chevron" />
          <h3>{name}</h3>
          <Badge tone={tone}>{label}</Badge>
          {state === "starting" && <Spinner />}
          {server.source === "project" && <Badge>this project</Badge>}
          <span className="small faint truncate" title={target}>
            {target}
          </span>
        </button>
        {tools.length > 0 && state !== "off" && (
          <span className="figure" title="What it adds to each request">
            {plural(tools.filter(({ enabled }) => enabled).length, "tool")} · {formatTokens(tokens)} tokens
            {onDemand && " · on demand"}
          </span>
        )}
        <Switch
          aria-label={`Use ${name}`}
          checked={state !== "off"}
          onSwitch={(enabled) => void attempt(engine.call("mcp.switch", { ...named, enabled }))}
        />
      </div>
      {state === "failed" && (
        <Notice level="error" actions={!open && start}>
          {problem}
        </Notice>
      )}
      {state === "login" && (
        <Notice level="warning" actions={secrets || <Login named={named} />}>
          {secrets ? "It refuses the token." : "It wants you to log in, with your browser."}
        </Notice>
      )}
      {open && (
        <>
          <div className="row server-bar">
            {["Tools", "Log"].map((each) => (
              <Button key={each} small variant="ghost" aria-pressed={tab === each} onClick={() => setTab(each)}>
                {each}
              </Button>
            ))}
            <span className="grow" />
            {start}
            {secrets}
            <Button small variant="ghost" onClick={remove}>
              Remove
            </Button>
          </div>
          <div className="server-body">
            {tab === "Log" && <Log named={named} />}
            {tab === "Tools" && tools.length === 0 && <p className="muted">Its tools show here once it has started.</p>}
            {tab === "Tools" &&
              tools.map((tool) => (
                <ToolRow key={tool.id} projectId={projectId} tool={tool}>
                  <span className="figure">{formatTokens(tool.tokens)} tokens</span>
                </ToolRow>
              ))}
          </div>
        </>
      )}
    </section>
  );
}
