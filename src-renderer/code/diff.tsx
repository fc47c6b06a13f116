import { Fragment, useMemo, useState } from "react";
import type { ReactNode } from "react";
import type { Hunk } from "../../src-engine/protocol/runs.ts";
import { Line, useHighlighted } from "./code.tsx";
import { numberLines, parseHunks } from "./hunks.ts";
import type { DiffLine } from "./hunks.ts";
import { Output } from "./output.tsx";

const LINES_AT_A_TIME = 400;
const signClasses: Record<string, string> = { "+": "added", "-": "removed" };

interface DiffProps {
  path: string;
  hunks: Hunk[];
  /** Actions for the hunk at this index. */
  hunkActions?(index: number): ReactNode;
  /** Replaces the form for a comment, under the line whose number was clicked. */
  comment?(line: DiffLine, close: () => void): ReactNode;
}

function HunkLines({ path, lines, comment }: Pick<DiffProps, "path" | "comment"> & { lines: DiffLine[] }) {
  const spans = useHighlighted(lines.map(({ text }) => text).join("\n"), path);
  const [commented, setCommented] = useState<number | null>(null);
  return lines.map((line, index) => (
    <Fragment key={index}>
      <div className={`diff-line ${signClasses[line.sign] ?? ""}`}>
        {comment ? (
          <button
            type="button"
            className="diff-number"
            title="Comment on this line"
            tabIndex={line.sign === " " ? -1 : 0}
            aria-label={`Comment on ${line.sign === "-" ? "removed " : ""}line ${line.number}`}
            onClick={() => setCommented(index)}
          >
            {line.number}
          </button>
        ) : (
          <span className="diff-number">{line.number}</span>
        )}
        <span className="diff-sign">{line.sign}</span>
        <code>
          <Line text={line.text} spans={spans[index]} />
        </code>
      </div>
      {commented === index && comment?.(line, () => setCommented(null))}
    </Fragment>
  ));
}

export function Diff({ path, hunks, hunkActions, comment }: DiffProps) {
  const [limit, setLimit] = useState(LINES_AT_A_TIME);
  const { shown, hidden } = useMemo(() => {
    const taken: DiffLine[][] = [];
    let room = limit;
    for (const hunk of hunks) {
      const lines = numberLines(hunk);
      if (room > 0) taken.push(lines.slice(0, room));
      room -= lines.length;
    }
    return { shown: taken, hidden: -room };
  }, [hunks, limit]);

  return (
    <div className="diff" tabIndex={0} role="group" aria-label={`Changes to ${path}`}>
      {shown.map((lines, index) => (
        <Fragment key={index}>
          {(index > 0 || hunkActions) && (
            <div className="diff-gap row">
              <span className="grow">Line {lines[0]?.number}</span>
              {hunkActions?.(index)}
            </div>
          )}
          <HunkLines path={path} lines={lines} comment={comment} />
        </Fragment>
      ))}
      {hidden > 0 && (
        <button type="button" className="diff-gap" onClick={() => setLimit(limit + 2 * LINES_AT_A_TIME)}>
          Show more ({hidden} lines left)
        </button>
      )}
    </div>
  );
}

export function UnifiedDiff({ path, diff }: { path: string; diff: string }) {
  const hunks = useMemo(() => parseHunks(diff), [diff]);
  return hunks.length > 0 ? <Diff path={path} hunks={hunks} /> : <Output text={diff} />;
}

export function DiffCount({ additions, deletions }: { additions: number; deletions: number }) {
  return (
    <span className="figure">
      {additions > 0 && <span className="green">+{additions}</span>}{" "}
      {deletions > 0 && <span className="red">−{deletions}</span>}
    </span>
  );
}
