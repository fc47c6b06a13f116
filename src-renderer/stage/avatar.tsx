import type { Look } from "../../src-engine/protocol/library.ts";

export function Avatar({ agent, look, size }: { agent: string; look?: Look; size: number }) {
  const style = {
    flex: "none",
    width: size,
    height: size,
    borderRadius: "25%",
    background: look?.color ?? "var(--border-strong)",
  };
  return <span aria-hidden data-agent={agent} style={{ display: "inline-block", ...style }} />;
}
