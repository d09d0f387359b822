import { createHash } from "node:crypto";
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, relative, resolve, sep } from "node:path";
import { decodeText } from "../../../core/decode-text";
import { isTreePath } from "../../patch/tree-path";
import {
  countBytes,
  LANDMARK,
  UnreadableTree,
  withLineFeeds,
  type TreeFiles,
  type TreeSource,
} from "../source";
import { isCodeFile } from "../../patch/code-lines";
import { listBlobs, listRevisions, readRevision } from "./git";

/**
 * A plain folder, a git checkout or a bare repository. Nothing is touched before the first use.
 * `onRead` hears of each file that is read from the folder.
 */
export function diskSource(folder: string, onRead?: (path: string) => void): TreeSource {
  const top = resolve(folder);
  const has = (path: string): boolean => existsSync(join(top, path));
  function kind(): TreeSource["kind"] {
    if (has(".git")) return "checkout";
    if (has(LANDMARK)) return "folder";
    if (has("HEAD") && has("objects")) return "bare";
    throw new UnreadableTree(
      has(".")
        ? `${folder} is not the top of PostgreSQL's source: it has no ${LANDMARK}`
        : `there is no folder ${folder}`,
    );
  }
  function repository(): string {
    if (kind() === "folder")
      throw new UnreadableTree(`${folder} is not a git repository, so it has no revisions`);
    return kind() === "bare" ? top : join(top, ".git");
  }
  return {
    get kind(): TreeSource["kind"] {
      return kind();
    },
    read: (revision, paths) =>
      revision === null && kind() !== "bare"
        ? readFolder(realpathSync.native(top), paths, onRead)
        : readRevision(repository(), revision ?? "HEAD", paths),
    revisions: (from, count) =>
      kind() === "folder" ? { refs: [], commits: [] } : listRevisions(repository(), from, count),
    differingPaths(a, b) {
      if (a === b) return [];
      const [first, second] = [a, b].map((revision) =>
        revision === null && kind() !== "bare" ? null : listBlobs(repository(), revision ?? "HEAD"),
      );
      const paths = [...new Set([...(first?.keys() ?? []), ...(second?.keys() ?? [])])].filter(
        (path) => isTreePath(path) && isCodeFile(path),
      );
      // git would run the repository's filters to compare the files as they stand.
      const idAsItStands = (path: string): string | undefined => {
        const text = readFolder(realpathSync.native(top), [path]).files.get(path);
        const blob = `blob ${Buffer.byteLength(text ?? "")}\0${text}`;
        return text === undefined ? text : createHash("sha1").update(blob).digest("hex");
      };
      const idIn = (blobs: Map<string, string> | null, path: string): string | undefined =>
        blobs ? blobs.get(path) : idAsItStands(path);
      return paths.filter((path) => idIn(first, path) !== idIn(second, path));
    },
  };
}

function readFolder(top: string, paths: string[], onRead?: (path: string) => void): TreeFiles {
  const files = new Map<string, string>();
  let bytes = 0;
  for (const path of paths) {
    try {
      const real = realpathSync.native(join(top, path));
      if (!isTreePath(relative(top, real).replaceAll(sep, "/")))
        throw new UnreadableTree(`${path} is a link that leads out of the tree`);
      const stats = statSync(real);
      if (!stats.isFile()) throw new UnreadableTree(`${path} is not a plain file`);
      bytes = countBytes(path, stats.size, bytes);
      onRead?.(real);
      files.set(path, withLineFeeds(decodeText(readFileSync(real))));
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code === undefined) throw error;
      if (code !== "ENOENT" && code !== "ENOTDIR")
        throw new UnreadableTree(`cannot read ${path} (${code})`);
    }
  }
  return { commit: null, files };
}
