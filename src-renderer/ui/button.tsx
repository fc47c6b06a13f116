import { Check, Copy } from "lucide-react";
import type { LucideIcon } from "lucide-react";
import { useState } from "react";
import type { ComponentProps } from "react";
import { attempt } from "../state/toasts.ts";
import { formatShortcut } from "./keys.ts";

export interface ButtonProps extends ComponentProps<"button"> {
  variant?: "default" | "primary" | "ghost" | "danger";
  small?: boolean;
  icon?: LucideIcon;
}

export function Button({ variant = "default", small, icon: Icon, className = "", children, ...rest }: ButtonProps) {
  return (
    <button type="button" className={`button ${variant} ${small ? "small" : ""} ${className}`} {...rest}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({
  label,
  shortcut,
  className = "",
  ...rest
}: ButtonProps & { icon: LucideIcon; label: string; shortcut?: string }) {
  const title = shortcut ? `${label} (${formatShortcut(shortcut)})` : label;
  return <Button variant="ghost" className={`icon ${className}`} aria-label={label} title={title} {...rest} />;
}

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [copied, setCopied] = useState(false);
  const copy = (): void => void attempt(navigator.clipboard.writeText(text).then(() => setCopied(true)));
  const reset = (): void => setCopied(false);
  return (
    <IconButton small icon={copied ? Check : Copy} label={label} onClick={copy} onPointerLeave={reset} onBlur={reset} />
  );
}
