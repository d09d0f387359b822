import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";

function sourceFiles(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !/\.(test|spec)\.ts$/.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name));
}

/** Changes with any of these files, or any file in these folders but a test. */
export function digest(root: string, folders: string[], files: string[] = []): string {
  const hash = createHash("sha1");
  const paths = [
    ...files.map((name) => join(root, name)),
    ...folders.flatMap((name) => sourceFiles(join(root, name))),
  ];
  for (const path of paths.sort()) hash.update(relative(root, path)).update(readFileSync(path));
  return hash.digest("hex");
}
