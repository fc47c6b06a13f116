import { setDraft } from "../state/drafts.ts";
import type { Draft } from "../state/drafts.ts";
import { useSetup } from "../state/setup.ts";
import { isComposing } from "../ui/keys.ts";

/** The user's own check and budget, offered while a goal is being typed. */
export function GoalTerms({ draftKey, draft, onSend }: { draftKey: string; draft: Draft; onSend(): void }) {
  const usualBudget = useSetup((setup) => (setup.config?.settings["goal"] as { budget: number } | undefined)?.budget);
  return (
    <div className="goal-terms row" onKeyDown={(event) => event.key === "Enter" && !isComposing(event) && onSend()}>
      <label className="row grow">
        Done when
        <input
          className="grow mono"
          placeholder="a command that must pass (optional)"
          spellCheck={false}
          value={draft.check ?? ""}
          onChange={({ target }) => setDraft(draftKey, () => ({ check: target.value }))}
        />
      </label>
      <label className="row">
        Budget $
        <input
          className="mono goal-budget"
          inputMode="decimal"
          placeholder={String(usualBudget ?? "")}
          value={draft.budget ?? ""}
          onChange={({ target }) => setDraft(draftKey, () => ({ budget: target.value }))}
        />
      </label>
    </div>
  );
}
