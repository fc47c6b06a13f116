import { Trash2 } from "lucide-react";
import { useState } from "react";
import { formatTokens } from "../../src-engine/protocol/format.ts";
import { formatPrice, formatSize, type ModelDetails, windowSources } from "../../src-engine/protocol/providers.ts";
import { engine } from "../state/engine.ts";
import { useQuery } from "../state/query.ts";
import { useSetup } from "../state/setup.ts";
import { attempt } from "../state/toasts.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { confirmThen } from "../ui/dialog.tsx";
import { Badge, Loading, Notice } from "../ui/status.tsx";
import { providersChanged } from "./use-providers.ts";

const shortList = 8;

function ModelRow({ model }: { model: ModelDetails }) {
  const { id, ref, provider, installed } = model;
  const isDefault = useSetup((setup) => setup.models?.default === ref);
  const abilities = [model.tools && "tools", model.thinking && "thinking", model.images && "images"].filter(Boolean);
  const build = installed ? [formatSize(installed.bytes), installed.parameters, installed.quantization] : [];
  const loaded = installed?.gpuShare != null && `loaded, ${Math.round(installed.gpuShare * 100)}% on GPU`;
  const remove = (): void =>
    confirmThen(
      { title: `Delete ${id}?`, text: "It is removed from Ollama's disk. You can download it again.", verb: "Delete" },
      () => engine.call("model.remove", { provider, model: id }),
    );
  return (
    <tr>
      <td className="model-name">
        <div className="row">
          <span className="truncate" title={id}>
            {id}
          </span>
          {model.tools === false && <Badge tone="amber">no tools</Badge>}
        </div>
        <div className="small faint truncate">{[...build, ...abilities, loaded].filter(Boolean).join(" · ")}</div>
      </td>
      <td className="number" title={windowSources[model.contextSource]}>
        {model.contextSource === "assumed" ? "unknown" : formatTokens(model.context)}
      </td>
      <td className="number">{formatPrice(model)}</td>
      <td>
        <div className="row model-actions">
          {isDefault ? (
            <Badge>default</Badge>
          ) : (
            <Button
              small
              variant="ghost"
              aria-label={`Make ${id} the default`}
              onClick={() => void attempt(engine.call("model.setDefault", { ref }))}
            >
              Make default
            </Button>
          )}
          {installed && <IconButton small icon={Trash2} label={`Delete ${id}`} onClick={remove} />}
        </div>
      </td>
    </tr>
  );
}

export function ModelTable({ provider }: { provider: string }) {
  const { data, error, reload } = useQuery("provider.models", { id: provider }, providersChanged);
  const [filter, setFilter] = useState("");
  const [all, setAll] = useState(false);
  if (error)
    return (
      <Notice
        level="error"
        actions={
          <Button small onClick={reload}>
            Try again
          </Button>
        }
      >
        {error}
      </Notice>
    );
  if (!data) return <Loading />;
  if (data.length === 0) return <p className="muted">It has no models yet.</p>;
  const matches = data.filter(({ id }) => id.toLowerCase().includes(filter.trim().toLowerCase()));
  const shown = all ? matches : matches.slice(0, shortList);
  return (
    <>
      {data.length > shortList && (
        <input
          className="input"
          type="search"
          aria-label="Filter models"
          placeholder={`Filter ${data.length} models`}
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
        />
      )}
      <table className="table models">
        <thead>
          <tr>
            <th>Model</th>
            <th className="number">Window</th>
            <th className="number">In / out, per million</th>
            <th>
              <span className="sr-only">Actions</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {shown.map((model) => (
            <ModelRow key={model.id} model={model} />
          ))}
        </tbody>
      </table>
      {matches.length === 0 && <p className="muted">No model matches.</p>}
      {shown.length < matches.length && (
        <Button variant="ghost" onClick={() => setAll(true)}>
          Show all {matches.length}
        </Button>
      )}
    </>
  );
}
