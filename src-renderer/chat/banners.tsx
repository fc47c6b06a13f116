// What is wrong with the project, or waits for the user's word, above its chats.
import { X } from "lucide-react";
import { create } from "zustand";
import { plural } from "../../src-engine/protocol/format.ts";
import { chooseProject, forgetProject } from "../sidebar/projects.tsx";
import { pickFolder } from "../sidebar/folder-picker.tsx";
import { archiveSession } from "../sidebar/session-actions.tsx";
import { engine } from "../state/engine.ts";
import { openFile } from "../state/files.ts";
import { openScreen } from "../state/layout.ts";
import { useQuery } from "../state/query.ts";
import { refreshSetup, useSetup } from "../state/setup.ts";
import { attempt } from "../state/toasts.ts";
import { choose, useDirectory, useProject, useSession } from "../state/workspace.ts";
import { Button, IconButton } from "../ui/button.tsx";
import { Notice } from "../ui/status.tsx";

/** Keyed by what was shown, so that news brings a banner back. */
const useDismissed = create<Record<string, boolean>>(() => ({}));

function TrustPrompt({ projectId }: { projectId: string }) {
  const requests = useSetup((setup) => setup.trust)?.filter(({ trusted }) => !trusted) ?? [];
  const ids = requests.map(({ id }) => id);
  const key = `${projectId}:${ids.join()}`;
  const dismissed = useDismissed((all) => all[key]);
  if (ids.length === 0 || dismissed) return <Warnings />;
  return (
    <section className="card trust stack" aria-label="Trust this project">
      <div>
        <h2>Trust this project?</h2>
        <p className="muted">Its files ask for the following, which is ignored until you agree.</p>
      </div>
      <ul tabIndex={0}>
        {requests.map(({ id, text, file }) => (
          <li key={id}>
            <code className="grow">{text}</code>
            <span className="figure">{file}</span>
          </li>
        ))}
      </ul>
      <div className="row">
        <Button variant="primary" onClick={() => void attempt(engine.call("trust.grant", { projectId, ids }))}>
          Trust
        </Button>
        <Button onClick={() => useDismissed.setState({ [key]: true })}>Not now</Button>
      </div>
    </section>
  );
}

function Warnings() {
  const warnings = useSetup((setup) => setup.library?.warnings) ?? [];
  const key = warnings.join();
  const dismissed = useDismissed((all) => all[key]);
  if (warnings.length === 0 || dismissed) return null;
  const actions = (
    <>
      {warnings.length > 1 && (
        <Button small onClick={() => openScreen("settings")}>
          All {plural(warnings.length, "warning")}
        </Button>
      )}
      <IconButton small icon={X} label="Dismiss" onClick={() => useDismissed.setState({ [key]: true })} />
    </>
  );
  return (
    <Notice level="warning" actions={actions}>
      {warnings[0]}
    </Notice>
  );
}

function WorkingFolder({ directory }: { directory: string }) {
  const { error } = useQuery("file.list", { directory, path: "" }, (event) => event.type === "file.changed");
  const pick = (): void => void pickFolder().then((picked) => picked && choose({ directory: picked }));
  return (
    error && (
      <Notice
        level="error"
        actions={
          <Button small onClick={pick}>
            Choose a folder
          </Button>
        }
      >
        This chat's working folder is gone. {error}
      </Notice>
    )
  );
}

/** The user's own config may hold keys, so only the project's is offered for editing. */
function ConfigError({ projectId, error }: { projectId: string; error: string }) {
  const { data: path } = useQuery("config.path", { layer: "project", projectId });
  const actions = (
    <>
      {path && error.includes(path) && (
        <Button small onClick={() => openFile(path)}>
          Edit the config
        </Button>
      )}
      <Button small onClick={refreshSetup}>
        Try again
      </Button>
    </>
  );
  return (
    <Notice level="error" actions={actions}>
      {error}
    </Notice>
  );
}

export function Banners() {
  const project = useProject();
  const session = useSession();
  const directory = useDirectory();
  const error = useSetup((setup) => setup.error);
  if (!project) return null;
  return (
    <div className="banners column">
      {project.missing ? (
        <Notice
          level="error"
          actions={
            <>
              <Button small onClick={() => void chooseProject()}>
                Open a folder
              </Button>
              <Button small onClick={() => forgetProject(project)}>
                Forget
              </Button>
            </>
          }
        >
          {project.path} has been moved or deleted. Its chats can still be read.
        </Notice>
      ) : error ? (
        <ConfigError projectId={project.id} error={error} />
      ) : (
        <TrustPrompt projectId={project.id} />
      )}
      {directory && directory !== project.path && !session?.parentId && <WorkingFolder directory={directory} />}
      {session?.archived && (
        <Notice
          actions={
            <Button small onClick={() => void attempt(archiveSession(session, false))}>
              Restore
            </Button>
          }
        >
          This chat is archived.
        </Notice>
      )}
    </div>
  );
}
