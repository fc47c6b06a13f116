import { useState } from "react";
import type { ReactNode } from "react";
import type { ConfigView } from "../../src-engine/protocol/methods/config.ts";
import { engine } from "../state/engine.ts";
import { configChanged, useQuery } from "../state/query.ts";
import { useSetup } from "../state/setup.ts";
import { attempt } from "../state/toasts.ts";
import { useWorkspace } from "../state/workspace.ts";
import { Button } from "../ui/button.tsx";
import { Page } from "../ui/page.tsx";
import { Loaded, Notice } from "../ui/status.tsx";
import { PermissionRules } from "./permission-rules.tsx";
import type { Rules } from "./permission-rules.tsx";
import { controlOf, labelOf, sectionsOf, valueAt } from "./schema.ts";
import type { Schema } from "./schema.ts";
import { SettingRow } from "./setting-row.tsx";
import "./settings.css";

type Layer = "user" | "project";

function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="settings-section" aria-label={title}>
      <h2>{title}</h2>
      <div className="card">{children}</div>
    </section>
  );
}

function Trust({ projectId }: { projectId: string }) {
  const requests = useSetup((setup) => setup.trust) ?? [];
  if (requests.length === 0) return null;
  return (
    <Section title="What this project asks for">
      {requests.map(({ id, text, file, trusted }) => (
        <div key={id} className="setting">
          <div className="grow">
            <code>{text}</code>
            <p className="small faint">
              {file} · {trusted ? "trusted" : "ignored until you trust it"}
            </p>
          </div>
          <Button
            onClick={() =>
              void attempt(engine.call(trusted ? "trust.revoke" : "trust.grant", { projectId, ids: [id] }))
            }
          >
            {trusted ? "Revoke" : "Trust"}
          </Button>
        </div>
      ))}
    </Section>
  );
}

function Form({ config, layer, projectId }: { config: ConfigView; layer: Layer; projectId: string | undefined }) {
  const valuesOf = (which: Layer): unknown => config.layers.find(({ path }) => path === config.paths[which])?.values;
  const projectValues = useSetup(
    (setup) => setup.config?.layers.find(({ path }) => path === setup.config?.paths.project)?.values,
  );
  const save = (key: string[], value: unknown): Promise<void> =>
    engine.call("config.set", { layer, projectId, key, value });
  const sections = sectionsOf(config.schema as Schema).map(({ title, settings }) => (
    <Section key={title} title={title}>
      {settings.map(({ key, schema }) => {
        const own = valueAt(valuesOf(layer), key);
        // Saving a merged table would copy the other layer into this one.
        const value = controlOf(schema) === "json" ? own : (own ?? valueAt(config.settings, key));
        return (
          <SettingRow
            key={key.join()}
            label={labelOf(key.at(-1) ?? "")}
            schema={schema}
            value={value}
            own={own !== undefined}
            note={layer === "user" && valueAt(projectValues, key) !== undefined && "This project sets it too."}
            save={(next) => save(key, next)}
          />
        );
      })}
    </Section>
  ));
  const rules = valueAt(valuesOf(layer), ["permission"]) as Rules | undefined;
  return sections.toSpliced(
    2,
    0,
    <Section key="permissions" title="Permissions">
      <PermissionRules rules={rules} save={save} />
    </Section>,
  );
}

export default function Settings() {
  const openId = useWorkspace((state) => state.projectId) ?? undefined;
  const warnings = useSetup((setup) => setup.library?.warnings) ?? [];
  const [layer, setLayer] = useState<Layer>("user");
  const projectId = layer === "project" ? openId : undefined;
  const query = useQuery("config.get", { projectId }, configChanged);
  const layers = openId && (
    <>
      <Button variant="ghost" aria-pressed={layer === "user"} onClick={() => setLayer("user")}>
        All projects
      </Button>
      <Button variant="ghost" aria-pressed={layer === "project"} onClick={() => setLayer("project")}>
        This project
      </Button>
    </>
  );
  return (
    <Page title="Settings" actions={layers}>
      {warnings.length > 0 && (
        <div className="stack">
          {warnings.map((warning) => (
            <Notice key={warning} level="warning">
              {warning}
            </Notice>
          ))}
        </div>
      )}
      {projectId && <Trust projectId={projectId} />}
      <Loaded query={query}>
        {(config) => (
          <>
            <Form key={layer} config={config} layer={layer} projectId={projectId} />
            <p className="small faint">
              Changes are saved as you make them, to <code>{config.paths[layer]}</code>
            </p>
          </>
        )}
      </Loaded>
    </Page>
  );
}
