import { build } from "esbuild";
import { spawnSync } from "node:child_process";
import { chmodSync, copyFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compileKernel, KERNEL_CODE } from "./kernel";
import { noticesFor } from "./notices.mts";
import { dist, root } from "./paths";
import { runTool } from "./tools";

export interface Target {
  /** Folders whose files the target is made from. */
  sources: string[];
  /** A file that it writes outside `dist`, and so apart from its stamp. */
  product?: string;
  make(): Promise<void>;
}

/** Writes `dist/NAME.cjs` for each entry, with its dependencies inside, and their licences. */
async function bundle(target: string, entries: Record<string, string>): Promise<void> {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: entries,
    outdir: dist,
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
    format: "cjs",
    target: "node18",
    mainFields: ["module", "main"],
    supported: { "dynamic-import": false },
    external: ["electron", "pg-native"],
    // Comments would bring letters past Latin-1, which double the memory that the source takes.
    minifyWhitespace: true,
    lineLimit: 200,
    logLevel: "warning",
    metafile: true,
  });
  const inputs = Object.keys(metafile.inputs).map((file) => join(root, file));
  writeFileSync(join(dist, `${target}.licenses.txt`), noticesFor(inputs));
  // libpg-query looks for its WebAssembly beside the bundle that holds it.
  const parser = require.resolve("libpg-query/wasm/libpg-query.wasm");
  copyFileSync(parser, join(dist, "libpg-query.wasm"));
}

/** A small search that finds a violation, and the translation of a tiny tree, pass through most of what any command needs. */
function recordCodeCache(): void {
  const race = join(root, "engine/conformance/cases/race-consumer-and-new-slot.yaml");
  const input = "steps: [SELECT pg_switch_wal()]";
  const env = { ...process.env, SLOTLAB_RECORD_CODE_CACHE: "1" };
  const tree = ["--build", "tree", "--pg-source", join(root, "build/tiny-tree")];
  // Each run starts from the cache so far, and adds to it.
  for (const args of [
    ["explore", race, "--build", "master"],
    ["run", "-", ...tree],
  ])
    spawnSync(process.execPath, [join(dist, "cli.cjs"), ...args], { input, env });
}

const workers = {
  "search-worker": "engine/cli/search-worker.ts",
  "job-worker": "engine/cli/job-worker.ts",
};

export const TARGETS: Record<string, Target> = {
  kernel: { sources: ["engine/checker/kernel"], product: KERNEL_CODE, make: compileKernel },
  cli: {
    sources: ["engine", "scenarios"],
    async make(): Promise<void> {
      // V8 would take an old cache for a new bundle of the same length.
      for (const name of readdirSync(dist)) if (name.endsWith(".cache")) rmSync(join(dist, name));
      await bundle("cli", {
        cli: "engine/cli/launch.ts",
        commands: "engine/cli/main.ts",
        ...workers,
      });
      chmodSync(join(dist, "cli.cjs"), 0o755);
      recordCodeCache();
    },
  },
  electron: {
    sources: ["engine", "electron", "scenarios", "renderer/base/host"],
    async make(): Promise<void> {
      await bundle("electron", {
        "electron/main": "electron/main.ts",
        "electron/preload": "electron/preload.ts",
        "engine-process": "electron/engine-process.ts",
        ...workers,
      });
      copyFileSync(join(root, "build/icons/256x256.png"), join(dist, "electron/icon.png"));
    },
  },
  renderer: {
    sources: ["engine", "renderer", "scenarios"],
    async make(): Promise<void> {
      runTool("vite/bin/vite.js", "build");
    },
  },
  library: {
    sources: ["engine", "scenarios"],
    async make(): Promise<void> {
      await bundle("library", { engine: "engine/node.ts", ...workers });
      const types = join(dist, "types");
      rmSync(types, { recursive: true, force: true });
      runTool("typescript/bin/tsc", "-p", "build/tsconfig.types.json", "--outDir", types);
    },
  },
};
