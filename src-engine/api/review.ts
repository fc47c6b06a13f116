import commitPrompt from "../../assets/prompts/commit.md?raw";
import { clip } from "../agent/history.ts";
import { askAbout, firstLine, smallModel } from "../agent/small-model.ts";
import { isSecretFile } from "../config/secret-files.ts";
import { checkReports } from "../crew/report.ts";
import { guardOf } from "../permissions/guards.ts";
import type { reviewMethods } from "../protocol/methods/review.ts";
import type { Review } from "../protocol/runs.ts";
import { publicRun } from "../store/rows.ts";
import { commit, uncommitted } from "../workspace/commit.ts";
import type { Folder } from "../workspace/folder.ts";
import { changedFiles, diff, redo, revert } from "../workspace/review.ts";
import { findRun } from "./runs.ts";
import type { Handlers, Services } from "./services.ts";

const FILES_DESCRIBED = 20;
const DRAFT_TIMEOUT_MS = 30_000;

export default function handlers(services: Services): Handlers<typeof reviewMethods> {
  const { store, workspaces, configs, providers } = services;
  const folderOf = (runId: string): Folder => workspaces.folder(findRun(services, runId).directory);

  async function review(runId: string): Promise<Review> {
    const run = findRun(services, runId);
    await workspaces.settled(run.directory);
    const changes = store.changes.ofRun(runId);
    const files = changes.length > 0 ? await changedFiles(folderOf(runId), runId) : [];
    // A broken config must not stand between the user and undo.
    const setup = await configs.load(run.directory).catch(() => null);
    const byAgent = Map.groupBy(files, ({ sessionId }) => sessionId);
    const agents = [...new Set(changes.map(({ sessionId }) => sessionId))].flatMap((sessionId) => {
      const own = byAgent.get(sessionId)?.map(({ sessionId: _, ...file }) => ({
        ...file,
        protected: setup !== null && guardOf(setup, file.path) === "protected",
      }));
      const worker = sessionId === run.sessionId ? undefined : store.sessions.find(sessionId);
      return own
        ? [
            {
              sessionId,
              agent: worker?.agent ?? run.agent,
              description: worker?.title ?? firstLine(run.prompt),
              files: own,
            },
          ]
        : [];
    });
    const paths = files.filter(({ reverted }) => !reverted).map(({ path }) => path);
    return {
      run: publicRun(run),
      agents,
      checks: checkReports(store, runId),
      notCovered: store.notes(runId, "uncovered"),
      canRedo: changes.some(({ revertId }) => revertId),
      canCommit: run.status !== "running" && paths.length > 0 && (await uncommitted(folderOf(runId), paths)).length > 0,
    };
  }

  const liveFiles = async (runId: string): Promise<{ sessionId: string; path: string }[]> =>
    (await changedFiles(folderOf(runId), runId)).filter(({ reverted }) => !reverted);

  async function draftCommit(runId: string): Promise<string> {
    const run = findRun(services, runId);
    const folder = folderOf(runId);
    const session = store.sessions.get(run.sessionId);
    const { settings } = await configs.load(run.directory);
    const diffs: string[] = [];
    for (const file of (await liveFiles(runId)).filter(({ path }) => !isSecretFile(path)).slice(0, FILES_DESCRIBED)) {
      const hunks = await diff(folder, { runId, sessionId: file.sessionId, path: file.path });
      diffs.push(`--- ${file.path}\n${clip(hunks.flatMap(({ lines }) => lines).join("\n"), 1500)}`);
    }
    const subjects = await folder.snapshots.askRepository(["log", "-8", "--no-show-signature", "--format=%s"]);
    const text = `Recent subjects:\n${subjects}\nThe request:\n${clip(run.prompt, 2000)}\n\nThe change:\n${diffs.join("\n")}`;
    const model = await smallModel(providers, settings, await providers.resolve(settings, session.model ?? undefined));
    const history = [{ role: "user" as const, content: [{ type: "text" as const, text }] }];
    return askAbout(services, settings, session, {
      model,
      system: commitPrompt,
      history,
      signal: AbortSignal.timeout(DRAFT_TIMEOUT_MS),
    });
  }

  return {
    "review.get": ({ runId }) => review(runId),
    "review.diff": (scope) => diff(folderOf(scope.runId), scope),
    "review.revert": (scope) => revert(folderOf(scope.runId), scope),
    "review.redo": ({ runId }) => redo(folderOf(runId), runId),
    async "review.draftCommit"({ runId }) {
      // With no model to be had, the request itself is a fair subject.
      const drafted = await draftCommit(runId).catch(() => "");
      return { message: drafted || firstLine(findRun(services, runId).prompt.replace(/^\/goal\s+/i, "")) };
    },
    async "review.commit"({ runId, message }) {
      const folder = folderOf(runId);
      const made = await commit(folder, [...new Set((await liveFiles(runId)).map(({ path }) => path))], message);
      folder.announce(runId);
      return { commit: made };
    },
  };
}
