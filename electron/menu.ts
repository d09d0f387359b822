import type { MenuItemConstructorOptions as Item } from "electron";
import { MENUS, type MenuCommand } from "../renderer/base/host/host";

export interface MenuModel {
  commands: MenuCommand[];
  recent: string[];
  mac: boolean;
  run(id: string): void;
  openRecent(path: string): void;
  clearRecent(): void;
}

const SEPARATOR: Item = { type: "separator" };

/** A single ampersand would mark the next letter as a mnemonic. */
function literal(label: string): string {
  return label.replaceAll("&", "&&");
}

function roles(...names: NonNullable<Item["role"]>[]): Item[] {
  return names.map((role) => ({ role }));
}

function separated(groups: Item[][]): Item[] {
  return groups.flatMap((group) => (group.length ? [SEPARATOR, ...group] : [])).slice(1);
}

function commandItem(command: MenuCommand, model: MenuModel): Item {
  return {
    id: command.id,
    label: literal(command.label),
    accelerator: command.shortcut,
    // The page handles the keys, as it must in a browser; the menu only shows them.
    registerAccelerator: false,
    enabled: command.enabled ?? true,
    type: command.checked === undefined ? "normal" : "checkbox",
    checked: command.checked,
    click: () => model.run(command.id),
  };
}

function commandGroups(menu: MenuCommand["menu"], model: MenuModel): Item[][] {
  const groups = new Map<string | undefined, Item[]>();
  const submenus = new Map<string, Item[]>();
  for (const command of model.commands.filter((command) => command.menu === menu)) {
    const group = groups.get(command.group) ?? [];
    groups.set(command.group, group);
    if (command.submenu && !submenus.has(command.submenu)) {
      const submenu: Item[] = [];
      submenus.set(command.submenu, submenu);
      group.push({ label: literal(command.submenu), submenu });
    }
    (submenus.get(command.submenu ?? "") ?? group).push(commandItem(command, model));
  }
  return [...groups.values()];
}

function recentMenu(model: MenuModel): Item {
  const files = model.recent.map((path): Item => ({
    label: literal(path),
    click: () => model.openRecent(path),
  }));
  const clear: Item = {
    label: "Clear",
    enabled: files.length > 0,
    click: () => model.clearRecent(),
  };
  return { id: "recent", label: "Open Recent", submenu: separated([files, [clear]]) };
}

function menuGroups(menu: MenuCommand["menu"], model: MenuModel): Item[][] {
  const groups = commandGroups(menu, model);
  const [first = [], ...rest] = groups;
  switch (menu) {
    case "File":
      return [[...first, recentMenu(model)], ...rest, model.mac ? [] : roles("quit")];
    case "Edit": {
      const clipboard = roles("cut", "copy", "paste");
      // The editor keeps its own history, so the page's Undo is the better one if it has one.
      return first.some(({ label }) => label === "Undo")
        ? [first, clipboard, ...rest]
        : [roles("undo", "redo"), [...clipboard, ...roles("selectAll")], ...groups];
    }
    case "View":
      return [...groups, roles("zoomIn", "zoomOut", "resetZoom"), roles("togglefullscreen")];
    case "Run":
      return groups;
    case "Help":
      return [...groups, roles("toggleDevTools"), model.mac ? [] : roles("about")];
  }
}

export function menuTemplate(model: MenuModel): Item[] {
  const menus = MENUS.map((menu): Item => ({
    label: `&${menu}`,
    submenu: separated(menuGroups(menu, model)),
  }));
  if (!model.mac) return menus;
  return [...roles("appMenu"), ...menus.slice(0, -1), ...roles("windowMenu"), ...menus.slice(-1)];
}
