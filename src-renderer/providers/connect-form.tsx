import { useState } from "react";
import type { FormEvent, ReactNode } from "react";
import {
  type ConnectionReport,
  type ProviderInfo,
  type WireFormat,
  wireFormats,
} from "../../src-engine/protocol/providers.ts";
import { engine } from "../state/engine.ts";
import { toast } from "../state/toasts.ts";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { summaryOf, TestResult } from "./test-result.tsx";
import { useWork } from "./use-providers.ts";
import { WebLogin } from "./web-login.tsx";

const formatLabels: Record<WireFormat, string> = {
  openai: "OpenAI Chat Completions",
  responses: "OpenAI Responses",
  anthropic: "Anthropic Messages",
  ollama: "Ollama",
};

interface ConnectFormProps {
  /** Null for any server, by its address. */
  provider: ProviderInfo | null;
  onConnected(): void;
}

function TextField({
  label,
  hint,
  name,
  secret,
  ...rest
}: {
  label: string;
  name: string;
  hint?: ReactNode;
  secret?: boolean;
  defaultValue?: string;
  placeholder?: string;
  required?: boolean;
}) {
  return (
    <Field label={label} hint={hint}>
      <input
        className="input"
        name={name}
        type={secret ? "password" : "text"}
        autoComplete="off"
        spellCheck={false}
        {...rest}
      />
    </Field>
  );
}

function keyHint({ keySource, keyVariable }: ProviderInfo): string {
  if (keySource) return `Leave it empty to use ${keySource}.`;
  return `Kept on this machine, in a file that only you can read.${keyVariable ? ` Or set ${keyVariable}.` : ""}`;
}

export function ConnectForm({ provider, onConnected }: ConnectFormProps) {
  const work = useWork<ConnectionReport>();
  const [more, setMore] = useState(false);
  const cloud = provider?.kind === "cloud";
  const loginOnly = provider?.login && !provider.keyVariable;

  async function submit(event: FormEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const typed = (name: string): string | undefined => String(form.get(name) ?? "").trim() || undefined;
    const [id, secret, url] = [typed("awsId"), typed("awsSecret"), typed("url")];
    const report = await work.run(
      engine.call("provider.connect", {
        id: provider?.id ?? typed("name"),
        url: url === provider?.baseUrl ? undefined : url,
        api: typed("api") as WireFormat | undefined,
        key: typed("key"),
        awsKeys: id && secret ? { id, secret } : undefined,
        fields: Object.fromEntries(
          (provider?.fields ?? []).flatMap(({ key }) => (typed(key) ? [[key, typed(key)]] : [])),
        ),
        model: typed("model"),
      }),
    );
    if (!report?.ok) return;
    toast(`Connected to ${report.label}. ${report.problem ?? summaryOf(report)}`, report.problem ? "warning" : "info");
    onConnected();
  }

  const address = (
    <TextField
      label="Address"
      name="url"
      required={!cloud}
      defaultValue={cloud ? "" : provider?.baseUrl}
      placeholder={provider?.baseUrl ?? "http://localhost:8000/v1"}
    />
  );
  const deployment = provider?.fields.some(({ key }) => key === "resource");
  const model = deployment ? (
    <TextField label="Deployment name" name="model" required />
  ) : (
    <TextField label="Model to try" name="model" hint="Needed only if the server does not list its models." />
  );
  return (
    <>
      {!loginOnly && (
        <form className="stack" onSubmit={(event) => void submit(event)}>
          {!cloud && address}
          {provider?.fields.map(({ key, label, value }) => (
            <TextField key={key} label={label} name={key} defaultValue={value} required />
          ))}
          {deployment && model}
          {cloud ? (
            <TextField label="API key" name="key" secret required={!provider.keySource} hint={keyHint(provider)} />
          ) : (
            <TextField
              label="API key"
              name="key"
              secret
              placeholder={provider?.keySource ? "Leave empty to keep it" : "If the server needs one"}
            />
          )}
          {more && (
            <>
              {provider?.aws && <TextField label="AWS access key ID" name="awsId" />}
              {provider?.aws && <TextField label="AWS secret access key" name="awsSecret" secret />}
              {cloud && address}
              {!provider && <TextField label="Name" name="name" placeholder="From the address" />}
              {!provider && (
                <Field label="API">
                  <select className="input" name="api">
                    <option value="">Detect</option>
                    {wireFormats.map((format) => (
                      <option key={format} value={format}>
                        {formatLabels[format]}
                      </option>
                    ))}
                  </select>
                </Field>
              )}
              {!deployment && model}
            </>
          )}
          <TestResult work={work} />
          <div className="row connect-actions">
            <Button variant="ghost" aria-expanded={more} onClick={() => setMore(!more)}>
              {more ? "Fewer options" : "More options"}
            </Button>
            <Button variant="primary" type="submit" disabled={work.busy}>
              Test and connect
            </Button>
          </div>
        </form>
      )}
      {provider?.login && <WebLogin provider={provider} onConnected={onConnected} />}
    </>
  );
}
