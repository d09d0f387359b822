import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import type { SourceFile } from "../core/assets";
import { buildOption, PATCH_EXTENSION } from "../builds/name";
import { MissingPatch, readRecipe } from "../builds/recipe";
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
      const path = locate(missing.word, requirer ? [dirname(requirer.path), ...folders] : folders);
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
    readRecipe(build, buildOption(build), cli.assets, files);
  } catch (error) {
    if (error instanceof MissingPatch) return error;
    if (!(error instanceof InputError)) throw error;
  }
  return undefined;
}

function locate(word: string, folders: string[]): string | undefined {
  // The shell leaves a tilde alone in the middle of `master+~/mine.slotpatch`.
  const path = /^~[/\\]/.test(word) ? join(homedir(), word.slice(2)) : word;
  return (isAbsolute(path) ? [path] : folders.map((folder) => join(folder, path)))
    .flatMap((candidate) => [candidate, candidate + PATCH_EXTENSION])
    .find((candidate) => statOf(candidate)?.isFile());
}
