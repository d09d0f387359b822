import type { TreeLocation } from "../../../engine/client";
import { unlessCancelled } from "./browser-pickers";
import { pathFor, shelve, shelved } from "./browser-shelf";
import { TREE_LANDMARK } from "./file-kinds";
import type { FileRef } from "./host";

export async function isTree(folder: FileSystemDirectoryHandle): Promise<boolean> {
  try {
    for (const name of TREE_LANDMARK) folder = await folder.getDirectoryHandle(name);
    return true;
  } catch {
    return false;
  }
}

export async function shelveTree(handle: FileSystemDirectoryHandle): Promise<FileRef> {
  return shelve(await pathFor(handle.name, { handle }), { handle });
}

export async function chooseTree(): Promise<FileRef | null> {
  if (!window.showDirectoryPicker)
    throw new Error("This browser cannot read a folder. Use the desktop app, Chromium or Edge.");
  const handle = await unlessCancelled(window.showDirectoryPicker());
  return handle && shelveTree(handle);
}

export async function locateTree(path: string): Promise<TreeLocation | null> {
  const folder = (await shelved(path))?.handle;
  if (folder?.kind !== "directory") return null;
  const permission = await folder.requestPermission({ mode: "read" }).catch(() => null);
  return permission === "granted" ? { folder } : null;
}
