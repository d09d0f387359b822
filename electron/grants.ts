import { realpath } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { z } from "zod";
import { isListed, isSkipped, withRecent } from "../renderer/base/host/file-kinds";
import { parseJson, type DiskStore } from "./disk-store";

/** `programs` are directories whose programs may be run, which choosing a folder does not allow. */
type Kind = "files" | "folders" | "programs" | "trees";

const MAX_GRANTS = 1000;

/** The path's parts below `folder`, with links resolved; null if it lies elsewhere. */
export async function partsBelow(folder: string, path: string): Promise<string[] | null> {
  try {
    const real = await realpath(path).catch(async () =>
      join(await realpath(dirname(path)), basename(path)),
    );
    const below = relative(await realpath(folder), real);
    const parts = below.split(sep);
    return isAbsolute(below) || parts[0] === ".." ? null : parts;
  } catch {
    return null;
  }
}

/** The paths that the user chose, in a dialog, by dropping or at launch. The page gets no other. */
export class Grants {
  constructor(private readonly state: DiskStore) {}

  recent(): string[] {
    return this.list("recent");
  }

  async noteRecent(path: string): Promise<void> {
    await this.keep("recent", withRecent(this.recent(), path));
  }

  async clearRecent(): Promise<void> {
    await this.keep("recent", []);
  }

  async grant(kind: Kind, path: string): Promise<void> {
    await this.keep(kind, [...new Set([path, ...this.list(kind)])].slice(0, MAX_GRANTS));
  }

  has(kind: Kind, path: string): boolean {
    return this.list(kind).includes(path);
  }

  /** A chosen folder gives the files that its listing would show, and no others. */
  async allowsFile(path: string): Promise<boolean> {
    if (this.has("files", path)) return true;
    if (path !== resolve(path)) return false;
    for (const folder of this.list("folders")) {
      const parts = await partsBelow(folder, path);
      if (parts && isListed(parts.at(-1)!) && !parts.some(isSkipped)) return true;
    }
    return false;
  }

  private list(key: string): string[] {
    return parseJson(z.array(z.string()), () => this.state.get(key)) ?? [];
  }

  /** A full disk must not keep a file from opening: the grant then lasts for this session. */
  private async keep(key: string, paths: string[]): Promise<void> {
    await this.state.write(key, JSON.stringify(paths)).catch(console.error);
  }
}
