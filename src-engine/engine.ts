// Puts the engine together. Hosts use nothing else of it but protocol/.
import "./support/zod-settings.ts";
import { Journal } from "./agent/journal.ts";
import { Questions } from "./agent/questions.ts";
import { openBus } from "./api/bus.ts";
import { startLog } from "./api/log.ts";
import { dispatcher } from "./api/dispatch.ts";
import { serve } from "./api/port.ts";
import type { Services } from "./api/services.ts";
import { Configs } from "./config/configs.ts";
import { recover } from "./crew/recovery.ts";
import { Runs } from "./crew/runs.ts";
import type { Tuning } from "./crew/tuning.ts";
import type { CallFrame, Client, EngineFrame, Port } from "./protocol/client.ts";
import { Providers } from "./providers/providers.ts";
import { checkpointAside } from "./store/checkpoints.ts";
import { Store } from "./store/store.ts";
import { systemClock, type Clock } from "./support/clock.ts";
import { findHome, type Environment, type SystemProxy } from "./support/home.ts";
import { Toolbox } from "./tools/toolbox.ts";
import { Workspaces } from "./workspace/workspaces.ts";

export interface EngineOptions {
  /** Read at each use, so a host may fill it in after the start. */
  env: Environment;
  /** Asked where the environment names no proxy. */
  systemProxy?: SystemProxy;
  /** Whether anybody can answer a question. */
  attended: boolean;
  /** A long-lived host: it watches files, and runs the queue and routines. */
  resident: boolean;
  /** Trusts the project's files for the life of this engine. */
  trust?: boolean;
  /** Config that overrides both layers. */
  overrides?: Record<string, unknown>;
  tuning?: Tuning;
  /** Watches config files for changes. Default: as `resident`. */
  watch?: boolean;
  /** Project memory is off, and every new chat is private. */
  stateless?: boolean;
  /** Logs every event, and not only faults. */
  debug?: boolean;
  /** The time by which routines fall due. */
  clock?: Clock;
}

export interface Engine extends Client {
  /** What the user should be told about this start. */
  readonly notices: string[];
  /** Serves a port until the returned function is called. */
  attach(port: Port<EngineFrame, CallFrame>): () => void;
  /** Ends every process that it started, and leaves runs under way ready to resume. */
  close(): Promise<void>;
}

export function openEngine(options: EngineOptions): Engine {
  const {
    env,
    attended,
    resident,
    watch = resident,
    trust = false,
    stateless = false,
    overrides,
    tuning = {},
    clock = systemClock,
  } = options;
  const home = { ...findHome(env), systemProxy: options.systemProxy };
  const store = new Store(home.dir);
  const endCheckpoints = resident ? checkpointAside(store.db) : undefined;
  const { publish, subscribe } = openBus(store, resident);
  const closing = new AbortController();
  const configs = new Configs(home, { trust, watch, overrides }, publish);
  const log = startLog(home, configs, subscribe, options.debug ?? false);
  const journal = new Journal(store, publish);
  const providers = new Providers(home, configs, publish);
  const toolbox = new Toolbox({ home, store, configs, publish, stateless });
  const workspaces = new Workspaces(home, store, publish);
  const crew = { home, store, journal, providers, toolbox, workspaces, questions: new Questions(journal) };
  const runs = new Runs(crew, configs, { attended, tuning });
  const disposals: Parameters<Services["onClose"]>[0][] = [];
  const call = dispatcher({
    ...crew,
    configs,
    runs,
    publish,
    subscribe,
    resident,
    stateless,
    log,
    clock,
    closing: closing.signal,
    onClose: (dispose) => void disposals.push(dispose),
  });
  recover(crew);
  const forgetting = runs.forgetPrivate((owner) => !store.owners.isAlive(owner)).catch(log.fault);
  if (resident) void call("queue.wake", {}).catch(log.fault);

  async function close(): Promise<void> {
    closing.abort();
    await Promise.all([runs.close(), forgetting]);
    await runs.forgetPrivate((owner) => store.owners.isSelf(owner));
    await Promise.allSettled([...disposals.map(async (dispose) => dispose()), toolbox.close(), workspaces.close()]);
    await Promise.all([log.close(), endCheckpoints?.()]);
    providers.close();
    configs.close();
    store.close();
  }
  let closed: Promise<void> | undefined;

  return {
    notices: [
      ...(store.setAside
        ? [`The database was damaged, so a new one was started. The old one is kept as ${store.setAside}.`]
        : []),
      ...(options.debug ? [`Events are logged to ${log.path}.`] : []),
    ],
    call: call as Client["call"],
    subscribe,
    attach: (port) => serve(port, call, subscribe),
    close: () => (closed ??= close()),
  };
}
