type Keys = Pick<KeyboardEvent, "key" | "code" | "ctrlKey" | "metaKey" | "altKey" | "shiftKey">;

/** `accelerator` is spelled as Electron does: `CmdOrCtrl+Shift+S`. */
export function matchesAccelerator(accelerator: string, event: Keys, mac: boolean): boolean {
  const parts = accelerator.replace("CmdOrCtrl", mac ? "Cmd" : "Ctrl").split("+");
  const key = parts.pop()!.toLowerCase();
  // Option on a Mac, or a Cyrillic layout, types another character: go by the key's place then.
  const typed = /^[ -~]+$/.test(event.key) ? event.key : event.code.replace(/^Key|^Digit/, "");
  return (
    typed.toLowerCase() === key &&
    event.ctrlKey === parts.includes("Ctrl") &&
    event.metaKey === parts.includes("Cmd") &&
    event.altKey === parts.includes("Alt") &&
    event.shiftKey === parts.includes("Shift")
  );
}

export function acceleratorText(accelerator: string, mac: boolean): string {
  if (!mac) return accelerator.replace("CmdOrCtrl", "Ctrl");
  const symbols: Record<string, string> = { CmdOrCtrl: "⌘", Ctrl: "⌃", Alt: "⌥", Shift: "⇧" };
  return accelerator
    .split("+")
    .map((part) => symbols[part] ?? part)
    .join("");
}
