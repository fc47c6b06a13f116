import { ChevronRight, Cloud, Link, Plus, RefreshCw, Server } from "lucide-react";
import { useState } from "react";
import type { ConnectionReport, ProviderInfo, ProviderList } from "../../src-engine/protocol/providers.ts";
import { engine } from "../state/engine.ts";
import { closeDialog, showDialog } from "../state/layout.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { confirmThen, Dialog } from "../ui/dialog.tsx";
import { Page } from "../ui/page.tsx";
import { Badge, Loaded } from "../ui/status.tsx";
import { ConnectForm } from "./connect-form.tsx";
import { ImportOffer } from "./import-offer.tsx";
import { ModelTable } from "./model-table.tsx";
import "./providers.css";
import { PullForm } from "./pull-form.tsx";
import { TestResult } from "./test-result.tsx";
import { useProviders, useWork } from "./use-providers.ts";

function askToConnect(provider: ProviderInfo | null): void {
  showDialog(
    <Dialog title={`Connect ${provider?.label ?? "a server"}`}>
      <ConnectForm provider={provider} onConnected={closeDialog} />
    </Dialog>,
  );
}

function Connected({ provider, list, startOpen }: { provider: ProviderInfo; list: ProviderList; startOpen: boolean }) {
  const { id, label, kind, status, keySource } = provider;
  const [open, setOpen] = useState(startOpen);
  const test = useWork<ConnectionReport>();
  const Icon = provider.local ? Server : Cloud;
  const runTest = (): void => {
    setOpen(true);
    void test.run(engine.call("provider.test", { id }));
  };
  const disconnect = (): void => {
    const text = `Its models leave the pickers${keySource ? ", and any key that Barnraiser saved for it is forgotten" : ""}.`;
    confirmThen({ title: `Disconnect ${label}?`, text, verb: "Disconnect" }, () =>
      engine.call("provider.disconnect", { id }),
    );
  };
  return (
    <section className="card provider" aria-label={label}>
      <div className="row provider-head">
        <button type="button" className="row grow" aria-expanded={open} onClick={() => setOpen(!open)}>
          <ChevronRight className="chevron" />
          <Icon className="faint" />
          <h3>{label}</h3>
          {status === "unreachable" && <Badge tone="amber">not answering</Badge>}
          {status === "found" && <Badge tone="green">running here</Badge>}
          <span className="small faint truncate">
            {kind === "cloud" && keySource ? `through ${keySource}` : provider.baseUrl}
          </span>
        </button>
        <Button small disabled={test.busy} onClick={runTest}>
          Test connection
        </Button>
        <Button small variant={status === "found" ? "primary" : "ghost"} onClick={() => askToConnect(provider)}>
          {status === "found" ? "Connect" : "Edit"}
        </Button>
        {status !== "found" && (
          <Button small variant="ghost" onClick={disconnect}>
            Disconnect
          </Button>
        )}
      </div>
      {open && (
        <div className="stack provider-body">
          <TestResult work={test} />
          <ModelTable key={status} provider={id} />
          {provider.api === "ollama" && status !== "unreachable" && <PullForm provider={id} pulls={list.pulls} />}
        </div>
      )}
    </section>
  );
}

function Tile({ provider }: { provider: ProviderInfo | null }) {
  const Icon = provider ? Plus : Link;
  return (
    <button type="button" className="card row provider-tile" onClick={() => askToConnect(provider)}>
      <span className="grow truncate">{provider?.label ?? "Any compatible URL"}</span>
      <Icon className="faint" />
    </button>
  );
}

function Sections({ list }: { list: ProviderList }) {
  const active = list.providers
    .filter(({ status }) => status !== "off")
    .toSorted((a, b) => Number(a.status === "unreachable") - Number(b.status === "unreachable"));
  const tiles = (cloud: boolean) =>
    list.providers
      .filter(({ status, kind }) => status === "off" && (kind === "cloud") === cloud)
      .map((provider) => <Tile key={provider.id} provider={provider} />);
  return (
    <>
      <ImportOffer list={list} />
      <div className="stack provider-list">
        <h2 className="section-label">Your providers</h2>
        {active.length === 0 && (
          <p className="muted">None yet. Choose one below: a key or an address is all it takes.</p>
        )}
        {active.map((provider) => (
          <Connected key={provider.id} provider={provider} list={list} startOpen={active.length === 1} />
        ))}
      </div>
      <div className="stack provider-list">
        <h2 className="section-label">Add a server of your own</h2>
        <div className="provider-tiles">
          {tiles(false)}
          <Tile provider={null} />
        </div>
      </div>
      <div className="stack provider-list">
        <h2 className="section-label">Add a cloud</h2>
        <div className="provider-tiles">{tiles(true)}</div>
      </div>
    </>
  );
}

export default function Providers() {
  const query = useProviders();
  return (
    <Page
      title="Providers"
      actions={<IconButton icon={RefreshCw} label="Look for servers again" onClick={query.reload} />}
    >
      <Loaded query={query}>{(list) => <Sections list={list} />}</Loaded>
    </Page>
  );
}
