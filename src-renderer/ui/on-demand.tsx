import { useEffect, useState } from "react";
import type { ComponentType, FunctionComponent } from "react";
import { messageOf } from "../../src-engine/protocol/errors.ts";
import { Failure, Loading } from "./status.tsx";

/** Like `React.lazy`, which holds a fallback on screen for 300 ms even when the code arrives in 10. */
export function onDemand<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
): FunctionComponent<Props> & { preload(): Promise<unknown> } {
  let loaded: { default: ComponentType<Props> } | undefined;
  const remember = async () => (loaded = await load());
  function OnDemand(props: Props) {
    const [module, setModule] = useState(loaded);
    const [error, setError] = useState<string>();
    useEffect(() => void remember().then(setModule, (cause: unknown) => setError(messageOf(cause))), []);
    if (module) return <module.default {...props} />;
    return error ? <Failure message={error} retry={() => location.reload()} /> : <Loading />;
  }
  return Object.assign(OnDemand, { preload: remember });
}
