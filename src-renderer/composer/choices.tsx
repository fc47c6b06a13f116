import { Eye, Hand, Map, Zap } from "lucide-react";
import type { LucideIcon } from "lucide-react";
import { memo } from "react";
import { modeLabels, modes } from "../../src-engine/protocol/chat.ts";
import type { Mode } from "../../src-engine/protocol/chat.ts";
import { AgentAvatar } from "../shell/agent-avatar.tsx";
import { showDialog } from "../state/layout.ts";
import { useChoices, useSetup } from "../state/setup.ts";
import { choose } from "../state/workspace.ts";
import { Button } from "../ui/button.tsx";
import { Menu } from "../ui/menu.tsx";
import { ModelPicker, useModel } from "./model-picker.tsx";

export const modeLooks: Record<Mode, { icon: LucideIcon; detail: string }> = {
  safe: { icon: Eye, detail: "Reads and searches, and changes nothing" },
  plan: { icon: Map, detail: "Writes a plan for you to approve" },
  ask: { icon: Hand, detail: "Asks before edits and commands" },
  auto: { icon: Zap, detail: "Works alone in the project, with commands in a sandbox" },
};

/** The agent, model and mode of the next prompt. */
export const Choices = memo(function Choices() {
  const { agent, model, mode } = useChoices();
  const modelName = useModel()?.id ?? model ?? "No model";
  const agents =
    useSetup((setup) => setup.library?.agents)?.filter((one) => one.mode !== "subagent" && !one.hidden) ?? [];
  return (
    <>
      <Menu
        button={{
          small: true,
          "aria-label": `Agent: ${agent}`,
          children: (
            <>
              <AgentAvatar agent={agent} size={16} />
              {agent}
            </>
          ),
        }}
        items={agents.map(({ name, description }) => ({
          label: name,
          detail: description,
          checked: name === agent,
          run: () => choose({ agent: name }),
        }))}
      />
      <Button
        small
        variant="ghost"
        className="model"
        aria-label={`Model: ${modelName}`}
        onClick={() => showDialog(<ModelPicker />)}
      >
        <span className="truncate">{modelName}</span>
      </Button>
      <Menu
        button={{
          small: true,
          icon: modeLooks[mode].icon,
          className: `mode-${mode}`,
          "aria-label": `Mode: ${modeLabels[mode]}`,
          children: modeLabels[mode],
        }}
        items={modes.map((one) => ({
          label: modeLabels[one],
          ...modeLooks[one],
          checked: one === mode,
          run: () => choose({ mode: one }),
        }))}
      />
    </>
  );
});
