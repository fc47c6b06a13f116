import { useState, type ChangeEvent, type SubmitEvent } from "react";
import type { Mode } from "../../src-engine/protocol/chat.ts";
import { messageOf } from "../../src-engine/protocol/errors.ts";
import type { Routine } from "../../src-engine/protocol/queue.ts";
import { ModeOptions } from "../queue/job.tsx";
import { engine } from "../state/engine.ts";
import { useQuery } from "../state/query.ts";
import { useSetup } from "../state/setup.ts";
import { Button } from "../ui/button.tsx";
import { Field } from "../ui/field.tsx";
import { Notice } from "../ui/status.tsx";
import { formatWhen } from "./when.ts";

const presets = {
  "Every 30 minutes": "30m",
  Hourly: "1h",
  "Every night": "0 2 * * *",
  "Weekday mornings": "0 9 * * 1-5",
  "Monday mornings": "0 9 * * 1",
};

function fieldsOf(routine: Routine | undefined, mode: Mode) {
  const schedule = routine?.schedule ?? { cron: presets["Weekday mornings"], timeZone: undefined };
  return {
    name: routine?.name ?? "",
    prompt: routine?.prompt ?? "",
    when: "every" in schedule ? schedule.every : schedule.cron,
    timeZone: ("cron" in schedule && schedule.timeZone) || Intl.DateTimeFormat().resolvedOptions().timeZone,
    agent: routine?.agent ?? "",
    model: routine?.model ?? "",
    mode: (routine?.mode ?? mode) as string,
    budget: String(routine?.budget ?? ""),
    deadline: String(routine?.deadlineMinutes ?? ""),
  };
}

export function RoutineForm({
  projectId,
  routine,
  onClose,
}: {
  projectId: string;
  routine?: Routine;
  onClose(): void;
}) {
  const { library, models, config } = useSetup();
  const [fields, setFields] = useState(() => fieldsOf(routine, config?.settings.mode ?? "ask"));
  const [problem, setProblem] = useState<string>();
  const bind = (key: keyof typeof fields) => ({
    className: "input",
    value: fields[key],
    onChange: (event: ChangeEvent<HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement>) =>
      setFields({ ...fields, [key]: event.target.value }),
  });
  const isCron = /[*@]|\S\s+\S+\s+\S+\s+\S/.test(fields.when);
  const schedule = isCron ? { cron: fields.when, timeZone: fields.timeZone } : { every: fields.when };
  const preview = useQuery("routine.preview", { schedule });
  const modelRefs = new Set([
    ...(routine?.model ? [routine.model] : []),
    ...(models?.models.map(({ ref }) => ref) ?? []),
  ]);

  function save(event: SubmitEvent): void {
    event.preventDefault();
    const { name, prompt, agent, model, mode, budget, deadline } = fields;
    const choices = { agent: agent || undefined, model: model || undefined, mode: mode as Mode };
    const limits = {
      budget: budget ? Number(budget) : undefined,
      deadlineMinutes: deadline ? Number(deadline) : undefined,
    };
    engine
      .call("routine.save", { projectId, routineId: routine?.id, name, prompt, schedule, ...choices, ...limits })
      .then(onClose, (error: unknown) => setProblem(messageOf(error)));
  }

  return (
    <form
      className="card stack routine-form"
      aria-label={routine ? `Edit ${routine.name}` : "New routine"}
      onSubmit={save}
    >
      <Field label="Name">
        <input required autoFocus placeholder="Nightly tests" {...bind("name")} />
      </Field>
      <Field label="Prompt" hint="Start it with /goal to get a crew, and a result that is checked.">
        <textarea required placeholder="/goal fix any failing tests" {...bind("prompt")} />
      </Field>
      <div className="routine-fields">
        <Field label="Schedule" hint="An interval such as 30m, 6h or 2d, or a cron line.">
          <input required spellCheck={false} {...bind("when")} className="input mono" />
        </Field>
        <Field label="Time zone">
          <input list="time-zones" disabled={!isCron} {...bind("timeZone")} />
        </Field>
        <datalist id="time-zones">
          {Intl.supportedValuesOf("timeZone").map((zone) => (
            <option key={zone}>{zone}</option>
          ))}
        </datalist>
      </div>
      <div className="row wrap" role="group" aria-label="Presets">
        {Object.entries(presets).map(([label, when]) => (
          <Button
            key={label}
            small
            variant="ghost"
            aria-pressed={when === fields.when}
            onClick={() => setFields({ ...fields, when })}
          >
            {label}
          </Button>
        ))}
      </div>
      <Notice level={preview.error ? "warning" : "info"}>
        <p>{preview.error ?? preview.data?.when ?? " "}</p>
        <p className="small muted">
          {preview.data ? `Next, in your time: ${preview.data.next.slice(0, 3).map(formatWhen).join("; ")}` : " "}
        </p>
      </Notice>
      <div className="routine-fields">
        <Field label="Agent">
          <select {...bind("agent")}>
            <option value="">Default</option>
            {library?.agents
              .filter(({ mode }) => mode !== "subagent")
              .map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
          </select>
        </Field>
        <Field label="Model">
          <select {...bind("model")}>
            <option value="">Default</option>
            {[...modelRefs].map((ref) => (
              <option key={ref}>{ref}</option>
            ))}
          </select>
        </Field>
        <Field label="Mode">
          <select {...bind("mode")}>
            <ModeOptions />
          </select>
        </Field>
        <Field label="Budget, $">
          <input
            type="number"
            min={0.01}
            step="any"
            placeholder={String(config?.settings.goal.budget ?? "")}
            {...bind("budget")}
          />
        </Field>
        <Field label="Deadline, min">
          <input type="number" min={0.1} step="any" placeholder="60" {...bind("deadline")} />
        </Field>
      </div>
      {problem && <Notice level="error">{problem}</Notice>}
      <div className="dialog-actions">
        <Button onClick={onClose}>Cancel</Button>
        <Button type="submit" variant="primary" disabled={preview.error !== undefined}>
          Save
        </Button>
      </div>
    </form>
  );
}
