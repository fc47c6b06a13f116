import { RotateCw, ScrollText } from "lucide-react";
import { useState } from "react";
import { modeLabels } from "../../src-engine/protocol/chat.ts";
import type { AuditEntry } from "../../src-engine/protocol/methods/tools.ts";
import { useQuery } from "../state/query.ts";
import { openSession, useWorkspace } from "../state/workspace.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Page } from "../ui/page.tsx";
import { Badge, Empty, Loaded } from "../ui/status.tsx";
import type { Tone } from "../ui/status.tsx";
import { formatMoment } from "../ui/time.ts";
import "./audit.css";

const PAGE_SIZE = 200;
const tones: Record<AuditEntry["decision"], Tone> = {
  allowed: "neutral",
  approved: "green",
  denied: "red",
  rejected: "red",
  unanswered: "amber",
  invalid: "amber",
};

function EntryRow({ entry }: { entry: AuditEntry }) {
  return (
    <tr>
      <td className="faint" title={new Date(entry.at).toLocaleString()}>
        {formatMoment(entry.at)}
      </td>
      <td>
        <button type="button" title="Open its session" onClick={() => void openSession(entry.sessionId)}>
          {entry.agent}
        </button>
      </td>
      <td className="muted">{modeLabels[entry.mode]}</td>
      <td className="muted">{entry.tool}</td>
      <td className="audit-subject">
        <code>{entry.subject}</code>
        {entry.reason && <p className="small faint">{entry.reason}</p>}
      </td>
      <td>
        <Badge tone={tones[entry.decision]}>{entry.decision}</Badge>{" "}
        {entry.status === "error" && <Badge tone="red">failed</Badge>}
      </td>
    </tr>
  );
}

export default function AuditLog() {
  const projectId = useWorkspace((state) => state.projectId) ?? undefined;
  /** Where each page after the first starts. */
  const [cursors, setCursors] = useState<number[]>([]);
  const query = useQuery("audit.list", { projectId, before: cursors.at(-1), count: PAGE_SIZE });
  const oldest = query.data?.[PAGE_SIZE - 1]?.id;
  const actions = (
    <>
      {cursors.length > 0 && (
        <Button variant="ghost" onClick={() => setCursors(cursors.slice(0, -1))}>
          Newer
        </Button>
      )}
      {oldest !== undefined && (
        <Button variant="ghost" onClick={() => setCursors([...cursors, oldest])}>
          Older
        </Button>
      )}
      <IconButton icon={RotateCw} label="Refresh" onClick={query.reload} />
    </>
  );
  return (
    <Page title="Audit log" actions={actions} wide>
      <Loaded query={query}>
        {(entries) =>
          entries.length === 0 ? (
            <Empty icon={ScrollText} title="No tool calls yet">
              Every call that an agent makes is listed here, with who allowed or refused it.
            </Empty>
          ) : (
            <table className="table audit">
              <thead>
                <tr>
                  {["When", "Agent", "Mode", "Tool", "On", "Decision"].map((name) => (
                    <th key={name}>{name}</th>
                  ))}
                </tr>
              </thead>
              <tbody>
                {entries.map((entry) => (
                  <EntryRow key={entry.id} entry={entry} />
                ))}
              </tbody>
            </table>
          )
        }
      </Loaded>
    </Page>
  );
}
