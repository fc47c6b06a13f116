type Keys = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey">;

const onMac = /Mac/.test(navigator.platform);

/** The key belongs to an input method, which is confirming or cancelling a conversion. */
export function isComposing(event: KeyboardEvent | { nativeEvent: KeyboardEvent }): boolean {
  const native = "nativeEvent" in event ? event.nativeEvent : event;
  return native.isComposing || native.keyCode === 229;
}

/** `shortcut` is written as `Mod+Shift+P`. */
export function matchesShortcut(event: Keys, shortcut: string, mac = onMac): boolean {
  const names = shortcut.replace("Mod", mac ? "Meta" : "Ctrl").split("+");
  const key = names.at(-1) ?? "";
  // Some layouts need Shift for punctuation, and some have no Latin letters.
  const punctuation = /^\W$/.test(key);
  const pressed = /^[^ -~]$/.test(event.key) ? event.code.replace("Key", "") : event.key;
  return (
    pressed.toLowerCase() === key.toLowerCase() &&
    event.ctrlKey === names.includes("Ctrl") &&
    event.metaKey === names.includes("Meta") &&
    event.altKey === names.includes("Alt") &&
    (punctuation || event.shiftKey === names.includes("Shift"))
  );
}

export function formatShortcut(shortcut: string): string {
  if (!onMac) return shortcut.replace("Mod", "Ctrl");
  const symbols: Record<string, string> = { Mod: "⌘", Shift: "⇧", Alt: "⌥", Ctrl: "⌃" };
  return shortcut
    .split("+")
    .map((name) => symbols[name] ?? name)
    .join("");
}

/** Where Up or Down leads in a list that wraps around, or null for any other key. */
export function stepIndex(key: string, index: number, count: number): number | null {
  if (count === 0 || (key !== "ArrowDown" && key !== "ArrowUp")) return null;
  return key === "ArrowDown" ? (index + 1) % count : (Math.max(index, 0) + count - 1) % count;
}
