import { useState } from "react";
import { searchServiceNames, searchServices, type SearchService } from "../../src-engine/protocol/methods/toolbox.ts";
import type { Result } from "../../src-engine/protocol/methods.ts";
import { engine } from "../state/engine.ts";
import { configChanged, useQuery } from "../state/query.ts";
import { Button } from "../ui/button.tsx";
import { Entries, Entry, EntryForm } from "../ui/entries.tsx";
import { Field } from "../ui/field.tsx";
import { Loaded } from "../ui/status.tsx";

type Chosen = Result<"web.get">;

function ServiceForm({ chosen, onClose }: { chosen: Chosen; onClose(): void }) {
  const [search, setSearch] = useState(chosen.search);
  const service = search === "off" ? undefined : searchServices[search];
  const isKept = search === chosen.search && chosen.hasKey;
  return (
    <EntryForm
      label="Search service"
      verb="Save"
      onClose={onClose}
      submit={(value) =>
        engine.call("web.set", { search, url: value("url") || undefined, key: value("key") || undefined })
      }
    >
      <div className="entry-fields">
        <Field label="Service">
          <select
            className="input"
            autoFocus
            value={search}
            onChange={(event) => setSearch(event.target.value as SearchService)}
          >
            {searchServiceNames.map((name) => (
              <option key={name} value={name}>
                {searchServices[name].label}
              </option>
            ))}
            <option value="off">Off</option>
          </select>
        </Field>
        {search === "searxng" && (
          <Field label="Address">
            <input
              className="input"
              name="url"
              required
              defaultValue={(chosen.search === search && chosen.url) || ""}
              placeholder="http://localhost:8080"
            />
          </Field>
        )}
        {service?.keyVariable && (
          <Field label="API key">
            <input
              className="input"
              name="key"
              type="password"
              autoComplete="off"
              placeholder={isKept ? "Leave empty to keep it" : service.needsKey ? "" : "Optional"}
            />
          </Field>
        )}
      </div>
    </EntryForm>
  );
}

function describe({ search, url, hasKey }: Chosen): { name: string; detail: string } {
  if (search === "off") return { name: "Off", detail: "Agents can still fetch a page whose address they know." };
  const { label, keyVariable } = searchServices[search];
  const key = keyVariable ? (hasKey ? ", with your key" : ", with no key") : "";
  return { name: label, detail: `Searches go to ${url ?? label}${key}.` };
}

export function WebSearch({ projectId }: { projectId?: string }) {
  const query = useQuery("web.get", { projectId }, configChanged);
  const [editing, setEditing] = useState(false);
  return (
    <Entries title="Web search">
      <Loaded query={query}>
        {(chosen) =>
          editing ? (
            <ServiceForm chosen={chosen} onClose={() => setEditing(false)} />
          ) : (
            <div className="card">
              <Entry {...describe(chosen)}>
                <Button small onClick={() => setEditing(true)}>
                  Change
                </Button>
              </Entry>
            </div>
          )
        }
      </Loaded>
    </Entries>
  );
}
