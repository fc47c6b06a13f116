import {
  ArrowUpRight,
  BookOpen,
  Brain,
  FilePen,
  FilePlus,
  FileText,
  Globe,
  ListChecks,
  ListTodo,
  MessageCircleQuestion,
  Plug,
  Search,
  SquareTerminal,
  Users,
} from "lucide-react";
import type { LucideIcon } from "lucide-react";
import { memo } from "react";
import type { ToolPart } from "../../src-engine/protocol/chat.ts";
import { Code } from "../code/code.tsx";
import { DiffCount, UnifiedDiff } from "../code/diff.tsx";
import { countChanges, parseHunks } from "../code/hunks.ts";
import { Output } from "../code/output.tsx";
import { Markdown } from "../markdown/markdown.tsx";
import { openFile } from "../state/files.ts";
import { currentSession, openSession, useWorkspace } from "../state/workspace.ts";
import { IconButton } from "../ui/button.tsx";
import { FilePath } from "../ui/file-path.tsx";
import { Spinner } from "../ui/status.tsx";
import { formatSeconds } from "../ui/time.ts";
import { Fold } from "./fold.tsx";
import { describeLooks } from "./rows.ts";

const kinds: Record<string, [LucideIcon, string]> = {
  read: [FileText, "Read"],
  write: [FilePlus, "Write"],
  edit: [FilePen, "Edit"],
  bash: [SquareTerminal, "Run"],
  glob: [Search, "Find"],
  grep: [Search, "Search"],
  todowrite: [ListTodo, "Plan"],
  question: [MessageCircleQuestion, "Ask"],
  task: [Users, "Task"],
  webfetch: [Globe, "Fetch"],
  websearch: [Globe, "Search the web"],
  skill: [BookOpen, "Skill"],
  memory: [Brain, "Memory"],
  mcp: [Plug, "MCP"],
  checks: [ListChecks, "Checks"],
};

function textInput({ input }: ToolPart, key: string): string | undefined {
  return typeof input[key] === "string" ? input[key] : undefined;
}

function ToolState({ part }: { part: ToolPart }) {
  const asking = useWorkspace(({ questions }) =>
    questions.some(({ partId, sessionId }) => partId === part.id || sessionId === part.childId),
  );
  const idle = useWorkspace((state) => currentSession(state)?.activity === "idle");
  if (asking) return <span className="figure amber">needs you</span>;
  if (part.status === "running") return idle ? <span className="figure">interrupted</span> : <Spinner />;
  if (part.status === "error") return <span className="figure red">failed</span>;
  if (part.status === "refused") return <span className="figure amber">refused</span>;
  if (part.diff) return <DiffCount {...countChanges(parseHunks(part.diff))} />;
  return (part.durationMs ?? 0) >= 1000 && <span className="figure">· {formatSeconds(part.durationMs ?? 0)}</span>;
}

function ToolDetail({ part }: { part: ToolPart }) {
  if (part.diff && part.status === "done")
    return (
      <div className="tool-box">
        <UnifiedDiff path={textInput(part, "path") ?? ""} diff={part.diff} />
      </div>
    );
  if (part.tool === "task")
    return (
      <div className="aside-text">
        <Markdown text={part.output || (textInput(part, "prompt") ?? "")} />
      </div>
    );
  const command = textInput(part, "command");
  const showsInput = !command && !(kinds[part.tool] && part.output);
  return (
    <div className="tool-box">
      {command && (
        <pre className="tool-input">
          <Code code={command} language="shell" />
        </pre>
      )}
      {showsInput && <Output text={JSON.stringify(part.input, null, 2)} />}
      {part.output && <Output text={part.output} follow={part.tool === "bash"} />}
      {part.images?.map(({ mime, data }, index) => (
        <img key={index} src={`data:${mime};base64,${data}`} alt={part.title} />
      ))}
    </div>
  );
}

export const ToolLine = memo(function ToolLine({ part, byUser }: { part: ToolPart; byUser?: boolean }) {
  const { id, tool, title, status, output, childId } = part;
  const [icon, verb] = kinds[tool] ?? [Plug, tool.replace(/^mcp__/, "").replace("__", " ")];
  const path = ["read", "write", "edit"].includes(tool) ? textInput(part, "path") : undefined;
  return (
    <Fold
      id={id}
      icon={icon}
      startsOpen={byUser || (tool === "bash" && status === "running" && output !== "")}
      summary={
        <>
          <span className="fold-verb">{(tool === "task" && textInput(part, "agent")) || verb}</span>{" "}
          {path ? (
            <FilePath path={title} />
          ) : (
            <span className={tool === "bash" ? "truncate mono" : "truncate"}>
              {(tool === "task" && textInput(part, "description")) || title}
            </span>
          )}{" "}
          <ToolState part={part} />
        </>
      }
      actions={
        childId ? (
          <IconButton
            small
            icon={ArrowUpRight}
            label={`Open the session of ${title}`}
            onClick={() => void openSession(childId)}
          />
        ) : (
          path && (
            <IconButton small icon={ArrowUpRight} label={`Open ${path} in the editor`} onClick={() => openFile(path)} />
          )
        )
      }
    >
      <ToolDetail part={part} />
    </Fold>
  );
});

export function Looks({ looks }: { looks: ToolPart[] }) {
  const lines = looks.map((part) => <ToolLine key={part.id} part={part} />);
  if (looks.length === 1) return lines;
  const summary = <span className="truncate">{describeLooks(looks)}</span>;
  return (
    <Fold id={`looks:${looks[0]?.id}`} icon={BookOpen} summary={summary}>
      {lines}
    </Fold>
  );
}
