import { access, constants, readdir, readFile, stat } from "node:fs/promises";
import { basename, join } from "node:path";
import { getSystemErrorMap } from "node:util";
import writeFileAtomic from "write-file-atomic";
import {
  byName,
  FOLDER_LIMITS,
  isListed,
  isSkipped,
  textOf,
} from "../renderer/base/host/file-kinds";
import type { FileRef, Folder, TextFile } from "../renderer/base/host/host";

export function fileRef(path: string): FileRef {
  return { path, name: basename(path) };
}

/** Words a failure for the user: `Could not save /a/b.yaml: no space left on device`. */
export async function attempt<T>(action: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const { errno, message } = error as NodeJS.ErrnoException;
    const reason = getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
    throw new Error(`Could not ${action}: ${reason}`, { cause: error });
  }
}

async function unlessMissing<T>(work: Promise<T>): Promise<T | null> {
  try {
    return await work;
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return null;
    throw error;
  }
}

export function readText(path: string): Promise<TextFile> {
  return attempt(`open ${path}`, async () => {
    const status = await stat(path);
    if (!status.isFile()) throw new Error("it is not a regular file");
    return { ...fileRef(path), text: await textOf(status.size, () => readFile(path)) };
  });
}

/** Syncs a temporary file and renames it, keeping the mode, the owner and a symbolic link. */
export function writeText(path: string, text: string): Promise<void> {
  return attempt(`save ${path}`, async () => {
    // The rename would replace a read-only file without complaint.
    await unlessMissing(access(path, constants.W_OK));
    await writeFileAtomic(path, text);
  });
}

export async function stampOf(path: string): Promise<string | null> {
  const status = await unlessMissing(stat(path));
  return status && `${status.ino} ${status.mtimeMs} ${status.ctimeMs} ${status.size}`;
}

/** Breadth first, so that the limits cut off the deepest files. Links are not followed. */
export async function listFolder(path: string): Promise<Folder> {
  const files: FileRef[] = [];
  const queue: string[][] = [[]];
  let seen = 0;
  for (const parts of queue) {
    if (seen > FOLDER_LIMITS.entries) break;
    const listing = attempt(`list ${path}`, () =>
      readdir(join(path, ...parts), { withFileTypes: true }),
    );
    const entries = await (parts.length ? listing.catch(() => []) : listing);
    seen += entries.length;
    for (const entry of entries.filter(({ name }) => !isSkipped(name))) {
      const below = [...parts, entry.name];
      if (entry.isDirectory() && parts.length < FOLDER_LIMITS.depth) queue.push(below);
      else if (entry.isFile() && isListed(entry.name)) {
        files.push({ path: join(path, ...below), name: below.join("/") });
      }
    }
  }
  return { ...fileRef(path), files: files.slice(0, FOLDER_LIMITS.files).sort(byName) };
}
