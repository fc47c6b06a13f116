import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Project } from "../protocol/chat.ts";
import type { projectMethods } from "../protocol/methods/projects.ts";
import { newId } from "../support/ids.ts";
import { realFolder } from "../support/paths.ts";
import { projectPath, type Handlers, type Services } from "./services.ts";

function openProject(services: Services, typed: string): Project {
  const { store, publish } = services;
  const path = realFolder(typed, services.home.userDir);
  const row = store.db.transaction(() => {
    const [known] = store.projects.select("WHERE path = ?", path);
    const openedAt = Date.now();
    return known
      ? store.projects.update(known.id, { openedAt })
      : store.projects.insert({ id: newId(), path, name: basename(path) || path, openedAt });
  });
  const project = { ...row, missing: false };
  publish({ type: "project.updated", project });
  return project;
}

export default function handlers(services: Services): Handlers<typeof projectMethods> {
  const { store, runs, publish } = services;
  return {
    "project.list": () =>
      store.projects.select("ORDER BY openedAt DESC").map((row) => ({ ...row, missing: !existsSync(row.path) })),
    "project.open": ({ path }) => openProject(services, path),
    async "project.forget"({ projectId }) {
      for (const { id } of store.sessions.select("WHERE projectId = ? AND parentId IS NULL", projectId))
        await runs.delete(id);
      store.projects.delete(projectId);
      publish({ type: "project.forgotten", projectId });
    },
    async "project.init"({ projectId, ...options }) {
      const { initProject } = await import("../config/starter.ts");
      return initProject(services.configs, projectPath(services, projectId), options);
    },
    async "demo.start"() {
      const { prepareDemo } = await import("../crew/demo.ts");
      const demo = await prepareDemo();
      services.onClose(demo.close);
      const project = openProject(services, demo.directory);
      const { id } = services.journal.createSession({
        projectId: project.id,
        directory: project.path,
        agent: "build",
        model: null,
        mode: "auto",
        title: demo.title,
      });
      const run = await runs.prompt(id, demo.prompt);
      void runs.report(run)?.then(demo.close, demo.close);
      return { project, session: runs.session(id) };
    },
  };
}
