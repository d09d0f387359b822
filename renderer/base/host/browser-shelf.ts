import { createStore, get, keys, set } from "idb-keyval";
import { byName, FOLDER_LIMITS, isListed, isSkipped, textOf } from "./file-kinds";
import type { FileRef, Folder, TextFile } from "./host";
import type { Picked } from "./browser-pickers";

/**
 * A browser tells no paths, so what the user chose is kept here under made-up ones. A file keeps
 * its last text too: a handle needs permission again in each session, and a File has no handle.
 */
export interface Shelved {
  handle?: FileSystemFileHandle | FileSystemDirectoryHandle;
  text?: string;
}

const store = createStore("slotlab-files", "files");

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function shelved(path: string): Promise<Shelved | undefined> {
  return get<Shelved>(path, store);
}

export async function shelve(path: string, item: Shelved): Promise<FileRef> {
  await set(path, item, store);
  return { path, name: nameOf(path) };
}

/** `name` itself, unless something else already goes by it. */
export async function pathFor(name: string, item: Shelved): Promise<string> {
  for (let copy = 1; ; copy++) {
    const path = copy === 1 ? name : `(${copy})/${name}`;
    const other = await shelved(path);
    if (!other) return path;
    if (item.handle && other.handle) {
      if (await item.handle.isSameEntry(other.handle)) return path;
    } else if (!item.handle && !other.handle && item.text === other.text) return path;
  }
}

export async function readPicked(picked: Picked): Promise<Shelved & { text: string }> {
  try {
    const file = picked instanceof File ? picked : await picked.getFile();
    const text = await textOf(file.size, async () => new Uint8Array(await file.arrayBuffer()));
    return picked instanceof File ? { text } : { text, handle: picked };
  } catch (error) {
    throw new Error(`Could not open ${picked.name}: ${(error as Error).message}`, { cause: error });
  }
}

export async function shelvePicked(picked: Picked): Promise<TextFile> {
  const item = await readPicked(picked);
  return { ...(await shelve(await pathFor(picked.name, item), item)), text: item.text };
}

async function shelveMembers(path: string, members: [string, Picked][]): Promise<Folder> {
  const files: FileRef[] = [];
  for (const [name, picked] of members.slice(0, FOLDER_LIMITS.files)) {
    const member = `${path}/${name}`;
    const item =
      picked instanceof File
        ? await readPicked(picked).catch(() => undefined)
        : { ...(await shelved(member)), handle: picked };
    if (item) files.push({ ...(await shelve(member, item)), name });
  }
  return { path, name: nameOf(path), files: files.sort(byName) };
}

async function membersOf(folder: FileSystemDirectoryHandle): Promise<[string, Picked][]> {
  const members: [string, Picked][] = [];
  const queue = [{ folder, prefix: "", depth: 0 }];
  let seen = 0;
  for (const { folder, prefix, depth } of queue) {
    for await (const entry of folder.values()) {
      if (++seen > FOLDER_LIMITS.entries) return members;
      if (isSkipped(entry.name)) continue;
      if (entry.kind === "file") {
        if (isListed(entry.name)) members.push([prefix + entry.name, entry]);
      } else if (depth < FOLDER_LIMITS.depth) {
        queue.push({ folder: entry, prefix: `${prefix}${entry.name}/`, depth: depth + 1 });
      }
    }
  }
  return members;
}

export async function shelveFolder(picked: FileSystemDirectoryHandle | File[]): Promise<Folder> {
  const copied = Array.isArray(picked);
  const item = copied ? {} : { handle: picked };
  const path = await pathFor(
    copied ? picked[0].webkitRelativePath.split("/")[0] : picked.name,
    item,
  );
  await shelve(path, item);
  if (!copied) return shelveMembers(path, await membersOf(picked));
  const members = picked
    .map((file): [string, File] => [file.webkitRelativePath.replace(/^[^/]*\//, ""), file])
    .filter(([name]) => isListed(name) && !name.split("/").some(isSkipped));
  return shelveMembers(path, members);
}

/** Lists the real folder where the browser allows it, and else what was there last time. */
export async function readShelvedFolder(path: string): Promise<Folder> {
  const item = await shelved(path);
  if (!item) throw new Error(`Could not list ${path}: open the folder again`);
  const members =
    item.handle?.kind === "directory" && (await membersOf(item.handle).catch(() => null));
  if (members) return shelveMembers(path, members);
  const files = (await keys<string>(store))
    .filter((key) => key.startsWith(`${path}/`))
    .map((key) => ({ path: key, name: key.slice(path.length + 1) }));
  return { path, name: nameOf(path), files: files.sort(byName) };
}
