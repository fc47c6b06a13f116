// What is on screen. Sizes and open panes are remembered between launches.
import type { ReactNode } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";

export type PanelTab = "review" | "files" | "preview" | "jobs" | "aside";

interface Layout {
  sidebarOpen: boolean;
  sidebarWidth: number;
  panel: PanelTab | null;
  panelWidth: number;
  stage: "collapsed" | "open" | "full";
  stageHeight: number;
}

export const useLayout = create<Layout>()(
  persist(
    (): Layout => ({
      sidebarOpen: true,
      sidebarWidth: 232,
      panel: null,
      panelWidth: 420,
      stage: "open",
      stageHeight: 284,
    }),
    { name: "layout" },
  ),
);

interface View {
  /** The id of the screen that stands in for the chat. */
  screen: string | null;
  dialog: ReactNode;
  finding: boolean;
}

export const useView = create<View>(() => ({ screen: null, dialog: null, finding: false }));

export function openScreen(screen: string): void {
  useView.setState({ screen });
}

export function closeScreen(): void {
  useView.setState({ screen: null });
}

export function showDialog(dialog: ReactNode): void {
  useView.setState({ dialog });
}

export function closeDialog(): void {
  useView.setState({ dialog: null });
}

export function openPanel(panel: PanelTab): void {
  closeScreen();
  useLayout.setState(({ stage }) => ({ panel, stage: stage === "full" ? "open" : stage }));
}

export function togglePanel(panel: PanelTab): void {
  if (useLayout.getState().panel === panel) useLayout.setState({ panel: null });
  else openPanel(panel);
}
