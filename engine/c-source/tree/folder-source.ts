import type { SourceFile } from "../../core/assets";
import { decodeText } from "../../core/decode-text";
import type { FolderHandle } from "../../core/inputs";
import { countBytes, memorySource, type TreeSource } from "./source";

/** A folder that a browser opened. It reads asynchronously, so `paths` are read beforehand. */
export async function folderSource(top: FolderHandle, paths: string[]): Promise<TreeSource> {
  let bytes = 0;
  async function read(name: string): Promise<SourceFile[]> {
    const parts = name.split("/");
    try {
      let folder = top;
      for (const part of parts.slice(0, -1)) folder = await folder.getDirectoryHandle(part);
      const file = await (await folder.getFileHandle(parts.at(-1)!)).getFile();
      bytes = countBytes(name, file.size, bytes);
      return [{ name, text: decodeText(new Uint8Array(await file.arrayBuffer())) }];
    } catch (error) {
      if (["NotFoundError", "TypeMismatchError"].includes((error as Error).name)) return [];
      throw error;
    }
  }
  return memorySource((await Promise.all([...new Set(paths)].map(read))).flat());
}
