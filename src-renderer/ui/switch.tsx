import type { ComponentProps } from "react";
import "./switch.css";

export function Switch({ onSwitch, ...rest }: ComponentProps<"input"> & { onSwitch(checked: boolean): void }) {
  return <input {...rest} type="checkbox" role="switch" onChange={(event) => onSwitch(event.target.checked)} />;
}
