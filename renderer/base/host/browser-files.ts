import type { SourceFile } from "../../../engine/client";
import { download, pickFiles, pickFolder, unlessCancelled, type Picked } from "./browser-pickers";
import {
  nameOf,
  pathFor,
  readPicked,
  readShelvedFolder,
  shelve,
  shelved,
  shelveFolder,
  shelvePicked,
} from "./browser-shelf";
import { isListed, nothingOpened, openEach, withRecent } from "./file-kinds";
import type { FileRef, Opened, TextFile, Unsubscribe } from "./host";
import type { UnwatchedFiles } from "./watched-files";
import { chooseTree, isTree, locateTree, shelveTree } from "./browser-tree";

const RECENT_KEY = "slotlab-recent-1";

function recentPaths(): string[] {
  return localStorage.getItem(RECENT_KEY)?.split("\n") ?? [];
}

function noteRecent<T extends FileRef>(file: T): T {
  localStorage.setItem(RECENT_KEY, withRecent(recentPaths(), file.path).join("\n"));
  return file;
}

function openPicked(items: (Picked | FileSystemDirectoryHandle)[]): Promise<Opened> {
  return openEach(items, async (item) => {
    if (item instanceof File || item.kind === "file") return noteRecent(await shelvePicked(item));
    return (await isTree(item)) ? { tree: await shelveTree(item) } : shelveFolder(item);
  });
}

async function openDropped(data: DataTransfer): Promise<Opened> {
  const items = [...data.items].map(async (item) => {
    const file = item.getAsFile();
    return file && ((await item.getAsFileSystemHandle?.().catch(() => null)) ?? file);
  });
  return openPicked((await Promise.all(items)).filter((item) => item !== null));
}

async function fileHandle(path: string): Promise<FileSystemFileHandle | undefined> {
  const handle = (await shelved(path))?.handle;
  return handle?.kind === "file" ? handle : undefined;
}

async function read(path: string): Promise<TextFile> {
  const handle = await fileHandle(path);
  // Asking works only just after a click; on loading the page it fails, and the last text serves.
  if ((await handle?.requestPermission({ mode: "read" }).catch(() => null)) === "granted") {
    const item = await readPicked(handle!);
    return { ...(await shelve(path, item)), text: item.text };
  }
  const text = (await shelved(path))?.text;
  if (text === undefined) throw new Error(`Could not open ${path}: choose it again with Open`);
  return { path, name: nameOf(path), text };
}

function beside(from: string, relative: string): string {
  const parts = from.split("/").slice(0, -1);
  for (const part of relative.split(/[\\/]/)) {
    if (part === "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return parts.join("/");
}

async function readRelative(from: string, relative: string): Promise<TextFile> {
  const path = beside(from, relative);
  if (await shelved(path)) return read(path);
  throw new Error(`A browser cannot look for ${relative}: open that file, or its folder`);
}

async function write(path: string, text: string, handle?: FileSystemFileHandle): Promise<FileRef> {
  try {
    if (handle) {
      // The browser writes to a swap file, and renames it on closing.
      const stream = await handle.createWritable();
      await stream.write(text);
      await stream.close();
    } else download(nameOf(path), text);
  } catch (error) {
    throw new Error(`Could not save ${path}: ${(error as Error).message}`, { cause: error });
  }
  return shelve(path, { handle, text });
}

async function saveAs(suggestedName: string, text: string): Promise<FileRef | null> {
  const handle =
    window.showSaveFilePicker &&
    (await unlessCancelled(window.showSaveFilePicker({ suggestedName })));
  if (handle === null) return null;
  const file = await write(
    await pathFor(handle?.name ?? suggestedName, { handle, text }),
    text,
    handle,
  );
  return isListed(file.name) ? noteRecent(file) : file;
}

async function stamp(path: string): Promise<string | null> {
  try {
    const file = await (await fileHandle(path))?.getFile();
    return file ? `${file.lastModified} ${file.size}` : "a copy";
  } catch (error) {
    if ((error as Error).name === "NotFoundError") return null;
    throw error;
  }
}

/** `slotlab open` puts what it was given in the address: a library name, or where a copy is. */
async function openLaunched(): Promise<Opened | null> {
  const launch = new URLSearchParams(location.hash.slice(1));
  const library = launch.get("library");
  const key = launch.get("open");
  if (!library && !key) return null;
  history.replaceState(null, "", location.pathname);
  if (library) return { ...nothingOpened(), library };
  return openEach([`launch/${encodeURIComponent(key!)}`], async (url) => {
    const response = await fetch(url);
    if (!response.ok) throw new Error("That address is from an earlier `slotlab open`");
    const [{ name, text }, ...patches] = (await response.json()) as SourceFile[];
    const path = await pathFor(name, { text });
    for (const patch of patches) await shelve(beside(path, patch.name), { text: patch.text });
    return noteRecent({ ...(await shelve(path, { text })), text });
  });
}

export function browserFiles(): UnwatchedFiles {
  return {
    open: () => pickFiles().then(openPicked),
    openFolder: () => pickFolder().then((picked) => picked && shelveFolder(picked)),
    openDropped,
    onOpened(listener: (opened: Opened) => void): Unsubscribe {
      const collect = (): void => void openLaunched().then((opened) => opened && listener(opened));
      collect();
      window.addEventListener("hashchange", collect);
      return () => window.removeEventListener("hashchange", collect);
    },
    read,
    readRelative,
    readFolder: readShelvedFolder,
    save: async (path, text) => void (await write(path, text, await fileHandle(path))),
    saveAs,
    recent: async () => recentPaths().map((path) => ({ path, name: nameOf(path) })),
    stamp,
    chooseDirectory: async () => null,
    chooseTree,
    locateTree,
  };
}
