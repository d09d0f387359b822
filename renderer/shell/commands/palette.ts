import { File } from "@lucide/vue";
import { labelOf } from "../../base/documents/document";
import { useDocuments } from "../../base/documents/documents";
import { DOCUMENT_ICONS } from "../../base/documents/icons";
import { openPath } from "../files/open";
import type { FileRef } from "../../base/host/host";
import { useLibrary } from "../../base/library/library";
import { openLibraryScenario } from "../../base/library/open-entry";
import { useWorkspace } from "../../base/library/workspace";
import { openLibraryPatch } from "../../base/builds/open-patch";
import { host } from "../../base/host/index";
import { usePrompts, type PickItem } from "../../base/ui/prompts";
import { useCommands } from "../../base/commands/commands";
import { shortcutText } from "../../base/commands/shortcuts";

type Action = PickItem<() => unknown>;

async function offer(title: string, placeholder: string, items: Action[]): Promise<void> {
  const action = await usePrompts().pick({ title, placeholder, items });
  await action?.();
}

function fileAction({ name, path }: FileRef, hint: string): Action {
  return {
    label: name,
    detail: path === name ? "" : path,
    hint,
    icon: File,
    value: () => openPath(path),
  };
}

export function showCommands(): Promise<void> {
  const actions = useCommands()
    .all.filter(({ id, menu, enabled }) => enabled && menu !== "Edit" && id !== "view.palette")
    .map(({ label, menu, submenu, shortcut, checked, run }) => ({
      label: `${submenu ?? menu}: ${label}`,
      detail: checked === undefined || (submenu && !checked) ? "" : checked ? "on" : "off",
      hint: shortcutText(shortcut),
      value: run,
    }));
  return offer("Command palette", "Type a command", actions);
}

export async function openRecent(): Promise<void> {
  const files = await host.files.recent();
  const placeholder = files.length > 0 ? "Open a recent file" : "You have opened no files yet";
  return offer(
    "Recent files",
    placeholder,
    files.map((file) => fileAction(file, "")),
  );
}

export async function openAnything(): Promise<void> {
  const documents = useDocuments();
  const library = useLibrary();
  const inFolder = useWorkspace().folder?.files ?? [];
  const isNew = (path: string, among: { path: string | null }[]): boolean =>
    !among.some((other) => other.path === path);
  const recent = (await host.files.recent()).filter(({ path }) =>
    isNew(path, [...documents.all, ...inFolder]),
  );
  return offer("Go to", "Go to a scenario, a patch or a file", [
    ...documents.all
      .filter(({ library }) => library === null)
      .map((document) => ({
        label: labelOf(document),
        hint: "open",
        icon: DOCUMENT_ICONS[document.kind],
        value: () => (documents.activeId = document.id),
      })),
    ...inFolder
      .filter(({ path }) => isNew(path, documents.all))
      .map((file) => fileAction(file, "folder")),
    ...recent.map((file) => fileAction(file, "recent")),
    ...library.entries.map(({ name, title }) => ({
      label: name,
      detail: title,
      icon: DOCUMENT_ICONS.scenario,
      value: () => openLibraryScenario(name),
    })),
    ...library.patches.map(({ name, title }) => ({
      label: name,
      detail: title,
      icon: DOCUMENT_ICONS.patch,
      value: () => openLibraryPatch(name),
    })),
  ]);
}
