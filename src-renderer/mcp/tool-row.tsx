import type { ReactNode } from "react";
import { engine } from "../state/engine.ts";
import { attempt } from "../state/toasts.ts";
import { Entry } from "../ui/entries.tsx";
import { Switch } from "../ui/switch.tsx";

interface ToolRowProps {
  projectId?: string;
  tool: { id: string; name: string; description: string; enabled: boolean };
  children?: ReactNode;
}

export function ToolRow({ projectId, tool: { id, name, description, enabled }, children }: ToolRowProps) {
  const change = (wanted: boolean): void =>
    void attempt(engine.call("tool.switch", { projectId, name: id, enabled: wanted }));
  return (
    <Entry name={name} detail={description} marks={children}>
      <Switch aria-label={name} checked={enabled} onSwitch={change} />
    </Entry>
  );
}
