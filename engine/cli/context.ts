import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Assets, SourceFile } from "../core/assets";
import type { Engine } from "../service/client";
import type { ScenarioInput } from "../service/protocol";
import { loadAssets } from "./assets";

/** What commands share. Its parts are loaded on first use, to keep `--help` and `open` quick. */
export class Cli {
  /** The folder of the lab's package.json. */
  readonly root: string = findRoot(__dirname);
  /** The user's files that were read, by the name that diagnostics carry. */
  readonly opened = new Map<string, { path: string; text: string }>();
  /** From --pg-source or SLOTLAB_PG_SOURCE. */
  pgSource: string | undefined;
  private loaded: Assets | undefined;

  readonly engine: Engine = {
    request: async (method, params, onProgress) => {
      const { createEngine } = await import("../service/server");
      return createEngine(this.assets).request(method, params, onProgress);
    },
  };

  get assets(): Assets {
    return (this.loaded ??= loadAssets(this.root));
  }

  /** Makes the builds `tree...` come from this folder. */
  async useTree(folder: string): Promise<void> {
    this.pgSource = folder;
    this.loaded = { ...this.assets, tree: await this.assets.treeAt!(folder) };
  }

  /** Reads a path or a library name, with the patch files that it or `builds` name. */
  async readScenario(file: string, builds: string[] = []): Promise<ScenarioInput> {
    return (await import("./read-scenario")).readScenarioInput(this, file, builds);
  }

  /** Reads the patch files that these builds name, from the working directory. */
  async readPatches(builds: string[]): Promise<SourceFile[]> {
    return (await import("./read-patches")).readPatchFiles(this, builds, ["."]);
  }
}

function findRoot(folder: string): string {
  const found = existsSync(join(folder, "package.json")) || dirname(folder) === folder;
  return found ? folder : findRoot(dirname(folder));
}
