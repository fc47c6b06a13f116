import type { ProviderList } from "../../src-engine/protocol/providers.ts";
import { engine } from "../state/engine.ts";
import { attempt } from "../state/toasts.ts";
import { Button } from "../ui/button.tsx";
import { Notice } from "../ui/status.tsx";

export function ImportOffer({ list: { importable, providers } }: { list: ProviderList }) {
  if (!importable) return null;
  const labels = importable.providers.map((id) => providers.find((provider) => provider.id === id)?.label ?? id);
  return (
    <Notice
      actions={
        <Button small title={importable.path} onClick={() => void attempt(engine.call("provider.import", {}))}>
          Import
        </Button>
      }
    >
      ByteBarn has your keys for {new Intl.ListFormat("en").format(labels)}.
    </Notice>
  );
}
