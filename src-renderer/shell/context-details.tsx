import { formatTokens } from "../../src-engine/protocol/format.ts";
import { sendPrompt } from "../composer/send.tsx";
import { useQuery } from "../state/query.ts";
import { attempt } from "../state/toasts.ts";
import { Button } from "../ui/button.tsx";
import { Loaded, Meter } from "../ui/status.tsx";

export function ContextDetails({ sessionId, close }: { sessionId: string; close(): void }) {
  const query = useQuery("session.context", { sessionId });
  return (
    <section className="context-details stack" aria-label="Context">
      <Loaded query={query}>
        {({ used, window, slices }) => (
          <>
            <h2>
              About {formatTokens(used)} of {formatTokens(window)} tokens
            </h2>
            <ul>
              {slices.map(({ label, tokens }) => (
                <li key={label}>
                  <span className="truncate muted">{label}</span>
                  <Meter label={label} value={tokens} max={used} tone="neutral" />
                  <span className="figure">{formatTokens(tokens)}</span>
                </li>
              ))}
            </ul>
            <Button
              onClick={() => {
                close();
                void attempt(sendPrompt("/compact"));
              }}
            >
              Compact now
            </Button>
          </>
        )}
      </Loaded>
    </section>
  );
}
