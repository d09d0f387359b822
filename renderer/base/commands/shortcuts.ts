import { host } from "../host/index";
import { acceleratorText, matchesAccelerator } from "./accelerator";
import type { ReadyCommand } from "./command";

const mac = host.platform === "mac";

export function shortcutText(shortcut: string | undefined): string {
  return shortcut ? acceleratorText(shortcut, mac) : "";
}

export function isPressed(shortcut: string, event: KeyboardEvent): boolean {
  return matchesAccelerator(shortcut, event, mac);
}

export function commandForKey(
  commands: ReadyCommand[],
  event: KeyboardEvent,
): ReadyCommand | undefined {
  return commands.find(
    ({ menu, shortcut }) => menu !== "Edit" && shortcut && isPressed(shortcut, event),
  );
}

/** A browser keeps Ctrl+N, Ctrl+W and the like for itself. */
export function byHost(desktop: string, browser: string): string {
  return host.kind === "desktop" ? desktop : browser;
}
