import * as z from "zod";
import type { Assets, SourceFile, TreeBuilds } from "../core/assets";
import { refuse, startOfFile } from "../core/diagnostics";
import type { FolderHandle, TreeLocation } from "../core/inputs";
import { patchFiles, sourceFile } from "./handler";

const folder = z.custom<FolderHandle>(
  (value) => typeof (value as FolderHandle | null)?.getDirectoryHandle === "function",
);
const location = z.union([
  z.object({ path: z.string() }),
  z.object({ folder }),
  z.object({ files: z.array(sourceFile) }),
]);

/** What any request may carry beside its own parameters. */
export const treeParams = z.object({ tree: location.optional(), patchFiles });

export async function openTree(
  tree: TreeLocation,
  patches: SourceFile[],
  { treeAt }: Assets,
): Promise<TreeBuilds> {
  if ("path" in tree)
    return treeAt?.(tree.path) ?? refuse(startOfFile(tree.path), "this host cannot open a path");
  const { Tree, pathsToRead } = await import("../c-source/tree/tree-builds");
  if ("files" in tree)
    return new Tree((await import("../c-source/tree/source")).memorySource(tree.files));
  const { folderSource } = await import("../c-source/tree/folder-source");
  const source = await folderSource(tree.folder, pathsToRead(patches)).catch((error: Error) =>
    refuse(startOfFile("tree"), `cannot read the folder: ${error.message}`),
  );
  return new Tree(source);
}
