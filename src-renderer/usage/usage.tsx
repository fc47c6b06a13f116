import { ChartColumn } from "lucide-react";
import { useState } from "react";
import { totalTokens } from "../../src-engine/protocol/chat.ts";
import { formatCost, formatTokens, plural } from "../../src-engine/protocol/format.ts";
import type { UsageReport, UsageRow } from "../../src-engine/protocol/providers.ts";
import { useQuery } from "../state/query.ts";
import { useProject } from "../state/workspace.ts";
import { Button } from "../ui/button.tsx";
import { Page } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/status.tsx";
import { DayChart, type Measure } from "./day-chart.tsx";
import "./usage.css";

const groups = { models: "Model", agents: "Agent", sessions: "Chat" };
type Group = keyof typeof groups;

function Switch<Value extends string>({
  label,
  options,
  value,
  onChange,
}: {
  label: string;
  options: Record<Value, string>;
  value: Value;
  onChange(value: NoInfer<Value>): void;
}) {
  return (
    <div className="row usage-switch" role="group" aria-label={label}>
      {(Object.keys(options) as Value[]).map((option) => (
        <Button key={option} small variant="ghost" aria-pressed={option === value} onClick={() => onChange(option)}>
          {options[option]}
        </Button>
      ))}
    </div>
  );
}

function Breakdown({ heading, rows }: { heading: string; rows: UsageRow[] }) {
  return (
    <table className="table usage-table">
      <thead>
        <tr>
          {[heading, "Requests", "Input", "Cached", "Output", "Cost"].map((name) => (
            <th key={name}>{name}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={row.key}>
            <td className="truncate" title={row.label}>
              {row.label}
            </td>
            <td>{row.requests.toLocaleString()}</td>
            <td>{formatTokens(row.input + row.cacheWrite)}</td>
            <td>{formatTokens(row.cacheRead)}</td>
            <td>{formatTokens(row.output)}</td>
            <td>
              {row.cost !== null && row.unpriced > 0 && "at least "}
              {formatCost(row.cost)}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Report({ report }: { report: UsageReport }) {
  const { total } = report;
  const [chosen, setMeasure] = useState<Measure>();
  const [group, setGroup] = useState<Group>("models");
  if (total.requests === 0)
    return (
      <Empty icon={ChartColumn} title="Nothing used in this period">
        Each request to a model is counted here, with its tokens and its cost.
      </Empty>
    );
  const measure = chosen ?? (total.cost ? "cost" : "tokens");
  const prompt = total.input + total.cacheRead + total.cacheWrite;
  const figures = {
    Cost: total.cost === null ? "Unknown" : formatCost(total.cost),
    Tokens: formatTokens(totalTokens(total)),
    "Input from cache": `${Math.round((100 * total.cacheRead) / Math.max(1, prompt))}%`,
    Requests: total.requests.toLocaleString(),
  };
  return (
    <>
      <div className="stack">
        <dl className="card usage-totals">
          {Object.entries(figures).map(([name, figure]) => (
            <div key={name}>
              <dt className="section-label">{name}</dt>
              <dd>{figure}</dd>
            </div>
          ))}
        </dl>
        {total.unpriced > 0 && (
          <p className="small faint">
            The cost leaves out {plural(total.unpriced, "request")} with no known price. Set a model's cost_in and
            cost_out in config to price its later ones.
          </p>
        )}
      </div>
      <section className="card stack usage-days" aria-label="By day">
        <div className="row">
          <h2 className="grow">By day</h2>
          <Switch label="Measure" options={{ cost: "Cost", tokens: "Tokens" }} value={measure} onChange={setMeasure} />
        </div>
        <DayChart days={report.days} measure={measure} />
      </section>
      <div className="stack">
        <Switch
          label="Group by"
          options={{ models: "By model", agents: "By agent", sessions: "By chat" }}
          value={group}
          onChange={setGroup}
        />
        <Breakdown heading={groups[group]} rows={report[group]} />
      </div>
    </>
  );
}

export default function Usage() {
  const project = useProject();
  const [days, setDays] = useState(30);
  const [projectId, setProjectId] = useState("");
  const query = useQuery(
    "usage.report",
    { days, projectId: projectId || undefined },
    (event) => event.type === "run.updated" && event.run.endedAt !== null,
  );
  const filters = (
    <>
      <select
        className="input"
        aria-label="Projects"
        value={projectId}
        onChange={(event) => setProjectId(event.target.value)}
      >
        <option value="">All projects</option>
        {project && <option value={project.id}>{project.name}</option>}
      </select>
      <select
        className="input"
        aria-label="Period"
        value={days}
        onChange={(event) => setDays(Number(event.target.value))}
      >
        {[7, 30, 90].map((count) => (
          <option key={count} value={count}>
            Last {count} days
          </option>
        ))}
      </select>
    </>
  );
  return (
    <Page title="Usage" actions={filters}>
      <Loaded query={query}>{(report) => <Report report={report} />}</Loaded>
    </Page>
  );
}
