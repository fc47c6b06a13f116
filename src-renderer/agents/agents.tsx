import { Plus } from "lucide-react";
import { useState } from "react";
import type { Agent } from "../../src-engine/protocol/library.ts";
import { Avatar } from "../stage/avatar.tsx";
import { configChanged, useQuery } from "../state/query.ts";
import { useWorkspace } from "../state/workspace.ts";
import { Button } from "../ui/button.tsx";
import { Page } from "../ui/page.tsx";
import { Loaded, Notice } from "../ui/status.tsx";
import { draftKey, NEW, sourceLabels, useDrafts } from "./draft.ts";
import { Editor } from "./editor.tsx";
import "./agents.css";

function originOf({ origins }: Agent): string {
  return [...new Set(origins.map(({ source }) => sourceLabels[source]))].join(" + ");
}

export default function Agents() {
  const projectId = useWorkspace((state) => state.projectId) ?? undefined;
  const library = useQuery("library.get", { projectId }, configChanged);
  const drafts = useDrafts();
  const [selected, select] = useState("orchestrator");
  return (
    <Page
      title="Agents"
      wide
      actions={
        <Button small icon={Plus} onClick={() => select(NEW)}>
          New agent
        </Button>
      }
    >
      <Loaded query={library}>
        {({ agents, warnings }) => {
          const current = selected === NEW ? undefined : (agents.find(({ name }) => name === selected) ?? agents[0]);
          return (
            <>
              {warnings.length > 0 && <Notice level="warning">{warnings.join("\n")}</Notice>}
              <div className="agents">
                <nav aria-label="Agent list">
                  {agents.map((agent) => (
                    <button
                      key={agent.name}
                      type="button"
                      className="list-row"
                      aria-current={agent === current}
                      onClick={() => select(agent.name)}
                    >
                      <Avatar agent={agent.name} look={agent} size={28} />
                      <span className="grow">
                        <span className="truncate">{agent.name}</span>{" "}
                        <span className="truncate small faint">
                          {originOf(agent)}
                          {drafts[draftKey(projectId, agent.name)] && <span className="amber"> · unsaved</span>}
                        </span>
                      </span>
                    </button>
                  ))}
                </nav>
                <Editor
                  key={draftKey(projectId, current?.name ?? NEW)}
                  projectId={projectId}
                  agent={current}
                  agents={agents}
                  onSelect={select}
                />
              </div>
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
