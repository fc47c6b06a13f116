import { useEffect, useState } from "react";
import type { ComponentType } from "react";
import { messageOf } from "../../src-engine/protocol/errors.ts";
import { Failure, Loading } from "./status.tsx";

/** Like `React.lazy`, which holds a fallback on screen for 300 ms even when the code arrives in 10. */
export function onDemand<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
): ComponentType<Props> {
  let loaded: { default: ComponentType<Props> } | undefined;
  const remember = async () => (loaded = await load());
  return function OnDemand(props) {
    const [module, setModule] = useState(loaded);
    const [error, setError] = useState<string>();
    useEffect(() => void remember().then(setModule, (cause: unknown) => setError(messageOf(cause))), []);
    if (module) return <module.default {...props} />;
    return error ? <Failure message={error} retry={() => location.reload()} /> : <Loading />;
  };
}
