import { ChevronRight, Circle, CircleCheck, CircleDot } from "lucide-react";
import { useState } from "react";
import { useChat } from "../state/chat.ts";
import { Meter } from "../ui/status.tsx";

const icons = {
  pending: <Circle className="faint" role="img" aria-label="To do" />,
  in_progress: <CircleDot className="amber" role="img" aria-label="In progress" />,
  completed: <CircleCheck className="green" role="img" aria-label="Done" />,
};

export function Todos() {
  const todos = useChat((chat) => chat.todos);
  const [open, setOpen] = useState(false);
  if (todos.length === 0) return null;
  const done = todos.filter(({ status }) => status === "completed").length;
  return (
    <section className="todos column" aria-label="Plan">
      {open && (
        <ul tabIndex={0}>
          {todos.map(({ content, status }, index) => (
            <li key={index} className={status === "completed" ? "row faint" : "row"}>
              {icons[status]}
              <span className="grow">{content}</span>
            </li>
          ))}
        </ul>
      )}
      <div className="row">
        <button type="button" className="row" aria-expanded={open} onClick={() => setOpen(!open)}>
          <ChevronRight className="chevron" />
          Plan
        </button>
        <Meter value={done} max={todos.length} label="Steps done" />
        <span className="figure">
          {done}/{todos.length}
        </span>
        <span className="grow truncate faint">{todos.find(({ status }) => status === "in_progress")?.content}</span>
      </div>
    </section>
  );
}
