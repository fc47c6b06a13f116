// The empty, loading and error states, and the small marks that go with them.
import { CircleAlert, Info, LoaderCircle, TriangleAlert } from "lucide-react";
import type { LucideIcon } from "lucide-react";
import { Component } from "react";
import type { ReactNode } from "react";
import { messageOf } from "../../src-engine/protocol/errors.ts";
import type { Query } from "../state/query.ts";
import { Button } from "./button.tsx";
import { useNow } from "./time.ts";

export type Tone = "neutral" | "green" | "amber" | "red";

export function Badge({ tone = "neutral", children }: { tone?: Tone; children: ReactNode }) {
  return <span className={`badge ${tone}`}>{children}</span>;
}

/**
 * Only for work under way: nothing may move at rest. It turns once a second, like a clock's hand, because a CSS
 * animation keeps the compositor awake, which costs a tenth of a core without a GPU.
 */
export function Spinner({ label = "Working" }: { label?: string }) {
  const turn = (Math.floor(useNow() / 1000) % 4) / 4;
  return <LoaderCircle className="spinner faint" role="img" aria-label={label} style={{ rotate: `${turn}turn` }} />;
}

export function Meter({
  value,
  max,
  label,
  tone = "green",
}: {
  value: number;
  max: number;
  label: string;
  tone?: Tone;
}) {
  return (
    <span className={`meter ${tone}`} role="progressbar" aria-label={label} aria-valuenow={value} aria-valuemax={max}>
      <span style={{ width: `${max > 0 ? Math.min(100, (100 * value) / max) : 0}%` }} />
    </span>
  );
}

const noticeIcons = { info: Info, warning: TriangleAlert, error: CircleAlert };

export function Notice({
  level = "info",
  actions,
  children,
}: {
  level?: keyof typeof noticeIcons;
  actions?: ReactNode;
  children: ReactNode;
}) {
  const Icon = noticeIcons[level];
  return (
    <div className={`notice ${level}`} role={level === "error" ? "alert" : undefined}>
      <Icon />
      <div className="grow">{children}</div>
      {actions}
    </div>
  );
}

export function Empty({
  icon: Icon,
  title,
  actions,
  children,
}: {
  icon?: LucideIcon;
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <div className="empty">
      {Icon && <Icon />}
      <h2>{title}</h2>
      {children && <p>{children}</p>}
      {actions && <div className="row">{actions}</div>}
    </div>
  );
}

export function Loading() {
  return (
    <div className="empty loading">
      <Spinner label="Loading" />
    </div>
  );
}

export function Failure({ message, retry }: { message: string; retry(): void }) {
  return (
    <Empty icon={CircleAlert} title="That did not work" actions={<Button onClick={retry}>Try again</Button>}>
      {message}
    </Empty>
  );
}

/** Draws a query's data, or its loading or error state. */
export function Loaded<Data>({ query, children }: { query: Query<Data>; children(data: Data): ReactNode }) {
  if (query.error !== undefined) return <Failure message={query.error} retry={query.reload} />;
  return query.data === undefined ? <Loading /> : children(query.data);
}

/** Keeps a fault in one pane from blanking the window. */
export class Boundary extends Component<{ children: ReactNode }, { message: string | null }> {
  override state = { message: null };

  static getDerivedStateFromError(error: unknown): { message: string } {
    return { message: messageOf(error) };
  }

  override render(): ReactNode {
    const { message } = this.state;
    return message === null ? (
      this.props.children
    ) : (
      <Failure message={message} retry={() => this.setState({ message: null })} />
    );
  }
}
