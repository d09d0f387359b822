import type { Component } from "vue";
import type { MenuCommand } from "../host/host";

/** Declared once, and offered by the menus, the palette, the shortcuts and the buttons. */
export interface Command extends Omit<MenuCommand, "enabled" | "checked"> {
  icon?: Component;
  enabled?(): boolean;
  checked?(): boolean;
  run(): unknown;
}

/** A command as it stands now. Running it reports its failure and does nothing while disabled. */
export interface ReadyCommand extends MenuCommand {
  icon?: Component;
  enabled: boolean;
  run(): void;
}
