import type { AuditEntry } from "../protocol/methods/tools.ts";
import type { Database } from "./database.ts";

export function addAudit(db: Database, entry: Omit<AuditEntry, "id"> & { rootId: string }): void {
  const values = "@at, @projectId, @rootId, @sessionId, @agent, @mode, @tool, @subject, @decision, @reason, @status";
  db.run(`INSERT INTO audit VALUES (NULL, ${values})`, entry);
}

/** Leaves a chat's commands and paths, and takes out its words: questions, tasks, searches and the user's reasons. */
export function stripAudit(db: Database, projectId: string, rootId: string): void {
  const isPlain = "tool IN ('bash', 'checks', 'job', 'read', 'write', 'edit')";
  db.run(
    `UPDATE audit SET title = IIF(${isPlain}, title, ''),
       reason = IIF(${isPlain} AND decision NOT IN ('rejected', 'invalid'), reason, '')
     WHERE projectId = ? AND rootId = ?`,
    projectId,
    rootId,
  );
}

/** Newest first. A session's entries include those of its subagents. */
export function listAudit(
  db: Database,
  filter: { projectId?: string; sessionId?: string; before?: number; count: number },
): AuditEntry[] {
  const conditions = [
    filter.projectId !== undefined && "projectId = @projectId",
    filter.sessionId !== undefined && "(rootId = @sessionId OR sessionId = @sessionId)",
    filter.before !== undefined && "id < @before",
  ];
  const columns = "id, at, projectId, sessionId, agent, mode, tool, title AS subject, decision, reason, status";
  const where = conditions.filter(Boolean).join(" AND ") || "TRUE";
  return db.all(`SELECT ${columns} FROM audit WHERE ${where} ORDER BY id DESC LIMIT @count`, filter);
}
