import { Download, X } from "lucide-react";
import { useState } from "react";
import type { FormEvent } from "react";
import { formatSize, type PullProgress } from "../../src-engine/protocol/providers.ts";
import { engine } from "../state/engine.ts";
import { useEngineEvent } from "../state/query.ts";
import { attempt, toast } from "../state/toasts.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Meter } from "../ui/status.tsx";

/** `pulls` are the downloads that were under way when the providers were last listed. */
export function PullForm({ provider, pulls }: { provider: string; pulls: PullProgress[] }) {
  const [news, setNews] = useState<{ since: PullProgress[]; heard: PullProgress[] }>({ since: pulls, heard: [] });
  useEngineEvent((event) => {
    if (event.type === "model.pulling") {
      setNews(({ since, heard }) => ({
        since: pulls,
        heard: [
          ...(since === pulls ? heard : []).filter(({ model }) => model !== event.progress.model),
          event.progress,
        ],
      }));
    }
  });
  const latest = new Map(
    [...pulls, ...(news.since === pulls ? news.heard : [])]
      .filter((pull) => pull.provider === provider)
      .map((pull) => [pull.model, pull]),
  );

  async function submit(event: FormEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const model = String(new FormData(event.currentTarget).get("model")).trim();
    event.currentTarget.reset();
    if (await attempt(engine.call("model.pull", { provider, model }))) toast(`Downloaded ${model}.`);
  }

  return (
    <>
      {[...latest.values()]
        .toSorted((a, b) => a.model.localeCompare(b.model))
        .map(({ model, status, completed, total }) => (
          <div key={model} className="row pull">
            <span className="truncate">{model}</span>
            <span className="grow">
              <Meter value={completed} max={total} label={`Downloading ${model}`} />
            </span>
            <span className="figure">
              {status === "downloading" ? `${formatSize(completed)} of ${formatSize(total)}` : status}
            </span>
            <IconButton
              small
              icon={X}
              label={`Cancel the download of ${model}`}
              onClick={() => void attempt(engine.call("model.cancelPull", { provider, model }))}
            />
          </div>
        ))}
      <form className="row" onSubmit={(event) => void submit(event)}>
        <input
          className="input grow"
          name="model"
          required
          aria-label="Model to download"
          placeholder="A model from Ollama's library, such as qwen3-coder"
          spellCheck={false}
        />
        <Button type="submit" icon={Download}>
          Download
        </Button>
      </form>
    </>
  );
}
