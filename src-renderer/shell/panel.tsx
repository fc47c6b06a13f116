import { X } from "lucide-react";
import type { ComponentType } from "react";
import { useLayout } from "../state/layout.ts";
import type { PanelTab } from "../state/layout.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { onDemand } from "../ui/on-demand.tsx";
import { Resizer } from "../ui/resizer.tsx";
import { Boundary } from "../ui/status.tsx";

/** A tab that is not `fixed` shows only while it is open. */
const tabs: { id: PanelTab; label: string; fixed?: true; View: ComponentType }[] = [
  { id: "review", label: "Review", fixed: true, View: onDemand(() => import("../review/review-panel.tsx")) },
  { id: "files", label: "Files", fixed: true, View: onDemand(() => import("../files/files-panel.tsx")) },
  { id: "preview", label: "Preview", fixed: true, View: onDemand(() => import("../preview/preview-panel.tsx")) },
  { id: "jobs", label: "Jobs", View: onDemand(() => import("../jobs/jobs-panel.tsx")) },
  { id: "aside", label: "Side chat", View: onDemand(() => import("../aside/aside-panel.tsx")) },
];

export function Panel() {
  const open = useLayout((layout) => tabs.find(({ id }) => id === layout.panel));
  const width = useLayout((layout) => layout.panelWidth);
  if (!open) return null;
  return (
    <>
      <Resizer
        label="Panel width"
        pane="right"
        size={width}
        min={300}
        max={1400}
        onResize={(panelWidth) => useLayout.setState({ panelWidth })}
      />
      <aside className="panel" aria-label={open.label} style={{ width }}>
        <div className="bar">
          {tabs
            .filter((tab) => tab.fixed || tab === open)
            .map(({ id, label }) => (
              <Button
                key={id}
                variant="ghost"
                aria-pressed={id === open.id}
                onClick={() => useLayout.setState({ panel: id })}
              >
                {label}
              </Button>
            ))}
          <span className="grow" />
          <IconButton icon={X} label="Close the panel" onClick={() => useLayout.setState({ panel: null })} />
        </div>
        <Boundary key={open.id}>
          <open.View />
        </Boundary>
      </aside>
    </>
  );
}
