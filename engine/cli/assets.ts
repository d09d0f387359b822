import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Assets, SourceFile, TreeBuilds } from "../core/assets";
import { noteInput } from "./files";
import { jobWorkers, searchThreads } from "./threads";

/** Relative names with "/", in order. Hidden files and folders are left out. */
export function filesBelow(folder: string): string[] {
  return readdirSync(folder, { withFileTypes: true })
    .filter(({ name }) => !name.startsWith("."))
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) =>
      entry.isDirectory()
        ? filesBelow(join(folder, entry.name)).map((name) => `${entry.name}/${name}`)
        : [entry.name],
    );
}

/** `root` is the folder of the lab's package.json. */
export function loadAssets(root: string): Assets {
  const read = (folder: string, wanted: RegExp): SourceFile[] =>
    filesBelow(join(root, folder))
      .filter((name) => wanted.test(name))
      .map((name) => ({ name, text: readFileSync(join(root, folder, name), "utf8") }));
  return {
    model: read("engine/model", /(?<!\.test)\.ts$/),
    adapters: read("engine/c-source", /^adapters\/.*\.[ch]$/),
    scenarios: read("scenarios", /^(?!patches\/).*\.yaml$/),
    patches: read("scenarios/patches", /\.slotpatch$/),
    threads: searchThreads(__dirname),
    workers: jobWorkers(__dirname),
    async treeAt(path: string): Promise<TreeBuilds> {
      const { Tree } = await import("../c-source/tree/tree-builds");
      const { diskSource } = await import("../c-source/tree/node/disk-source");
      return new Tree(diskSource(path, noteInput));
    },
  };
}
