import { useState } from "react";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { Loaded, Notice } from "../ui/status.tsx";
import { ConnectForm } from "./connect-form.tsx";
import { ImportOffer } from "./import-offer.tsx";
import "./providers.css";
import { PullForm } from "./pull-form.tsx";
import { useProviders } from "./use-providers.ts";

/** The first launch, when no key is in the environment and no local server has a model. */
export function ConnectModel({ onConnected }: { onConnected(): void }) {
  const query = useProviders();
  const [chosen, setChosen] = useState("anthropic");
  const lookAgain = (): void => {
    query.reload();
    onConnected();
  };
  return (
    <section className="stack connect-model" aria-label="Connect a model">
      <h2>Connect a model</h2>
      <p className="muted">Paste a key, or give the address of a server of your own.</p>
      <Loaded query={query}>
        {(list) => {
          const running = list.providers.find(
            ({ api, status }) => api === "ollama" && (status === "found" || status === "connected"),
          );
          const options = (cloud: boolean) =>
            list.providers
              .filter(({ kind }) => (kind === "cloud") === cloud)
              .map(({ id, label }) => (
                <option key={id} value={id}>
                  {label}
                </option>
              ));
          return (
            <>
              <ImportOffer list={list} />
              {running && <Notice>{running.label} is running here, but has no models. Download one to begin.</Notice>}
              {running && <PullForm provider={running.id} pulls={list.pulls} />}
              <div className="card stack">
                <Field label="Provider">
                  <select className="input" value={chosen} onChange={(event) => setChosen(event.target.value)}>
                    <optgroup label="Cloud">{options(true)}</optgroup>
                    <optgroup label="Your own server">
                      {options(false)}
                      <option value="">Any compatible URL</option>
                    </optgroup>
                  </select>
                </Field>
                <ConnectForm
                  key={chosen}
                  provider={list.providers.find(({ id }) => id === chosen) ?? null}
                  onConnected={onConnected}
                />
              </div>
              {!running && (
                <p className="row small faint look-again">
                  Just started Ollama or LM Studio?{" "}
                  <Button small onClick={lookAgain}>
                    Look again
                  </Button>
                </p>
              )}
            </>
          );
        }}
      </Loaded>
    </section>
  );
}
