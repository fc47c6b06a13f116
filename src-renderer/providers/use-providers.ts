import { useState } from "react";
import { messageOf } from "../../src-engine/protocol/errors.ts";
import type { EngineEvent } from "../../src-engine/protocol/events.ts";
import type { ProviderList } from "../../src-engine/protocol/providers.ts";
import { type Query, useQuery } from "../state/query.ts";

export function providersChanged(event: EngineEvent): boolean {
  return event.type === "providers.changed" || event.type === "config.changed";
}

export function useProviders(): Query<ProviderList> {
  return useQuery("provider.list", {}, providersChanged);
}

export interface Work<Result> {
  busy: boolean;
  result?: Result;
  error?: string;
  /** Gives undefined if the work fails. */
  run(work: Promise<Result>): Promise<Result | undefined>;
}

/** Something that the user sets going, whose outcome is shown in place. */
export function useWork<Result>(): Work<Result> {
  const [state, setState] = useState<Omit<Work<Result>, "run">>({ busy: false });
  async function run(work: Promise<Result>): Promise<Result | undefined> {
    setState({ busy: true });
    const outcome: { result?: Result; error?: string } = await work.then(
      (result) => ({ result }),
      (error: unknown) => ({ error: messageOf(error) }),
    );
    setState({ busy: false, ...outcome });
    return outcome.result;
  }
  return { ...state, run };
}
