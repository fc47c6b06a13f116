import { Check, Cloud, Monitor } from "lucide-react";
import { useState } from "react";
import { formatTokens } from "../../src-engine/protocol/format.ts";
import { formatPrice } from "../../src-engine/protocol/providers.ts";
import type { ModelInfo } from "../../src-engine/protocol/providers.ts";
import { closeDialog, openScreen } from "../state/layout.ts";
import { useChoices, useSetup } from "../state/setup.ts";
import { choose } from "../state/workspace.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { filterOptions, Picker } from "../ui/picker.tsx";

export function useModel(): ModelInfo | undefined {
  const { model } = useChoices();
  return useSetup((setup) => setup.models?.models.find(({ ref }) => ref === model));
}

function pick(model: string): void {
  closeDialog();
  choose({ model });
}

export function ModelPicker({ initialQuery = "" }: { initialQuery?: string }) {
  const [query, setQuery] = useState(initialQuery);
  const { model: current } = useChoices();
  const models = useSetup((setup) => setup.models?.models) ?? [];
  const all = models
    .toSorted((a, b) => Number(b.ref === current) - Number(a.ref === current))
    .map((model) => ({
      id: model.ref,
      label: model.ref,
      icon: model.ref === current ? Check : model.local ? Monitor : Cloud,
      aside: `${formatTokens(model.context)} · ${formatPrice(model)}`,
      run: () => pick(model.ref),
    }));
  const options = filterOptions(all, query);
  // A provider may serve a model that it does not list.
  if (/^\S+\/\S+$/.test(query) && !models.some(({ ref }) => ref === query)) {
    options.push({ id: query, label: `Use ${query}`, run: () => pick(query) });
  }
  return (
    <Dialog title="Choose a model" bare>
      <Picker
        label="Choose a model"
        query={query}
        onQuery={setQuery}
        options={options}
        note="No connected provider has such a model."
      />
      <div className="picker-footer row">
        <Button
          small
          variant="ghost"
          onClick={() => {
            closeDialog();
            openScreen("providers");
          }}
        >
          Connect a provider
        </Button>
        <span className="grow" />
        <span className="figure">Window · price of a million tokens, in / out</span>
      </div>
    </Dialog>
  );
}
