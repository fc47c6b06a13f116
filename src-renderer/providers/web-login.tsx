import { ExternalLink } from "lucide-react";
import { useEffect, useState } from "react";
import type { FormEvent } from "react";
import type { DeviceCode, ProviderInfo } from "../../src-engine/protocol/providers.ts";
import { engine } from "../state/engine.ts";
import { toast } from "../state/toasts.ts";
import { Button, CopyButton } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { Notice, Spinner } from "../ui/status.tsx";
import { useWork } from "./use-providers.ts";

export function WebLogin({
  provider: { id, label, login },
  onConnected,
}: {
  provider: ProviderInfo;
  onConnected(): void;
}) {
  const work = useWork<boolean>();
  const [grant, setGrant] = useState<DeviceCode & { copied: boolean }>();
  useEffect(() => () => void engine.call("provider.cancelLogin", { id }), [id]);

  async function logIn(clientId: string | undefined): Promise<boolean> {
    const started = await engine.call("provider.startLogin", { id, clientId });
    const copied = await navigator.clipboard.writeText(started.code).then(
      () => true,
      () => false,
    );
    setGrant({ ...started, copied });
    return engine.call("provider.finishLogin", { id }).finally(() => setGrant(undefined));
  }

  async function submit(event: FormEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const clientId = String(new FormData(event.currentTarget).get("clientId") ?? "").trim() || undefined;
    if (!(await work.run(logIn(clientId)))) return;
    toast(`Logged in to ${label}.`);
    onConnected();
  }

  if (grant) {
    return (
      <div className="stack web-login waiting">
        <p className="muted">
          Enter this code on {label}'s page.{grant.copied && " It is on your clipboard."}
        </p>
        <div className="row">
          <output className="device-code" aria-label="Login code">
            {grant.code}
          </output>
          <CopyButton text={grant.code} label="Copy the code" />
        </div>
        <Button variant="primary" icon={ExternalLink} onClick={() => window.open(grant.url, "_blank", "noreferrer")}>
          Open {new URL(grant.url).host}
        </Button>
        <p className="row small faint" role="status">
          <Spinner /> Waiting for your approval
        </p>
      </div>
    );
  }
  return (
    <form className="stack web-login" onSubmit={(event) => void submit(event)}>
      <Field
        label="OAuth client ID, for web login"
        hint={`Barnraiser ships no client ID and borrows no other product's, so web login needs one that is issued to you. It is saved in config as provider.${id}.client_id.`}
      >
        <input
          className="input"
          name="clientId"
          required={login !== "ready"}
          placeholder={login === "ready" ? "Leave empty to keep it" : ""}
          autoComplete="off"
          spellCheck={false}
        />
      </Field>
      {work.error && <Notice level="error">{work.error}</Notice>}
      <div className="row connect-actions">
        <Button type="submit" disabled={work.busy}>
          Log in with a browser
        </Button>
      </div>
    </form>
  );
}
