import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import type { SourceFile } from "../core/assets";
import { PATCH_EXTENSION } from "../builds/name";
import { MissingPatch } from "../builds/recipe";
import { checkBuildName } from "../builds/resolve";
import { C_PATCH_EXTENSIONS, isTreeName } from "../builds/tree-name";
import { InputError } from "../core/diagnostics";
import type { Cli } from "./context";
import { readText, statOf } from "./files";

/**
 * Reads the patch files that these builds need. A path is sought beside the patch that requires it,
 * then in `folders`. What is wrong with a name or a file is left for the engine to report.
 */
export function readPatchFiles(cli: Cli, builds: string[], folders: string[]): SourceFile[] {
  const files: SourceFile[] = [];
  for (const build of new Set(builds)) {
    for (let missing; (missing = firstMissing(cli, build, files));) {
      const requirer = cli.opened.get(missing.diagnostics[0].range.file);
      const near = requirer ? [dirname(requirer.path), ...folders] : folders;
      const extensions = isTreeName(build) ? C_PATCH_EXTENSIONS : [PATCH_EXTENSION];
      const path = locate(missing.word, near, extensions);
      if (!path) break;
      const text = readText(path);
      files.push({ name: missing.word, text });
      cli.opened.set(missing.word, { path, text });
    }
  }
  return files;
}

function firstMissing(cli: Cli, build: string, files: SourceFile[]): MissingPatch | undefined {
  try {
    checkBuildName(build, cli.assets, { patchFiles: files });
  } catch (error) {
    if (error instanceof MissingPatch) return error;
    if (!(error instanceof InputError)) throw error;
  }
  return undefined;
}

function locate(word: string, folders: string[], extensions: string[]): string | undefined {
  // The shell leaves a tilde alone in the middle of `master+~/mine.slotpatch`.
  const path = /^~[/\\]/.test(word) ? join(homedir(), word.slice(2)) : word;
  return (isAbsolute(path) ? [path] : folders.map((folder) => join(folder, path)))
    .flatMap((candidate) => ["", ...extensions].map((extension) => candidate + extension))
    .find((candidate) => statOf(candidate)?.isFile());
}
