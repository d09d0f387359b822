import { decodeText } from "../../../engine/client";
import type { FileRef, Folder, Opened, TextFile } from "./host";

export const PATCH_EXTENSION = "slotpatch";

export const FILE_KINDS: { name: string; extensions: string[] }[] = [
  { name: "Scenarios", extensions: ["yaml", "yml"] },
  { name: "Model patches", extensions: [PATCH_EXTENSION] },
  { name: "C patches", extensions: ["patch", "diff", "mbox"] },
  { name: "Traces", extensions: ["json"] },
];

export const OPENABLE_EXTENSIONS: string[] = FILE_KINDS.flatMap((kind) => kind.extensions);

/** So that choosing a home directory or a source tree by mistake does no harm. */
export const FOLDER_LIMITS = { depth: 8, files: 2000, entries: 50_000 };

/** A folder that has it is PostgreSQL's source, and no folder of scenarios. */
export const TREE_LANDMARK = ["src", "backend", "replication"];
const MAX_FILE_MB = 128;
const MAX_RECENT = 12;

export function extensionOf(name: string): string {
  return /\.([^./\\]+)$/.exec(name)?.[1].toLowerCase() ?? "";
}

export function isListed(name: string): boolean {
  return OPENABLE_EXTENSIONS.includes(extensionOf(name)) && !/(?<!\.slotlab)\.json$/i.test(name);
}

export function isSkipped(name: string): boolean {
  return name.startsWith(".") || name === "node_modules";
}

export function byName(a: { name: string }, b: { name: string }): number {
  return a.name.localeCompare(b.name, "en", { numeric: true });
}

export function withRecent(paths: string[], path: string): string[] {
  return [path, ...paths.filter((other) => other !== path)].slice(0, MAX_RECENT);
}

export async function textOf(size: number, read: () => Promise<Uint8Array>): Promise<string> {
  if (size > MAX_FILE_MB * 2 ** 20) throw new Error(`it is larger than ${MAX_FILE_MB} MB`);
  const text = decodeText(await read());
  if (text.includes("\0")) throw new Error("it is not a text file");
  return text;
}

export function nothingOpened(): Opened {
  return { files: [], folder: null, errors: [] };
}

/** One item that cannot be opened does not keep the others from opening. */
export async function openEach<T>(
  items: Iterable<T>,
  open: (item: T) => Promise<TextFile | Folder | { tree: FileRef }>,
): Promise<Opened> {
  const opened = nothingOpened();
  for (const item of items) {
    try {
      const result = await open(item);
      if ("text" in result) opened.files.push(result);
      else if ("tree" in result) opened.tree = result.tree;
      else opened.folder = result;
    } catch (error) {
      opened.errors.push((error as Error).message);
    }
  }
  return opened;
}
