// Usage: npm run bench -- [--json] [--runs N] [spin] [scripted] [limits] [tree] [window]. docs/figures.md has the method.
import { build } from "esbuild";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import which from "which";
import { measureAgainstSpin, type Bench } from "../engine/bench/against-spin";
import { measureLimits } from "../engine/bench/limits";
import { GNU_TIME, measure } from "../engine/bench/measure";
import { measureScriptedRuns } from "../engine/bench/scripted";
import { measureTree } from "../engine/bench/tree";
import { findChromium } from "./chromium";
import { root } from "./paths";

interface Part {
  needs: string[];
  measure(bench: Bench): object | Promise<object>;
}

/** These two drive a browser with the tests' helpers, and print their figures as JSON. */
function measureWindow(bench: Bench): object {
  const figuresOf = (script: string): unknown => {
    const { output } = measure(bench.folder, [
      join(root, "node_modules/.bin/tsx"),
      join(root, script),
    ]);
    bench.say(`${script}: ${output.trim()}`);
    return JSON.parse(output);
  };
  return {
    frames: figuresOf("renderer/testing/views/frame-cost.ts"),
    typing: figuresOf("renderer/testing/typing-cost.ts"),
  };
}

const PARTS: Record<string, Part> = {
  spin: { needs: [GNU_TIME, "spin", "cc"], measure: measureAgainstSpin },
  scripted: { needs: [GNU_TIME], measure: measureScriptedRuns },
  limits: { needs: [GNU_TIME], measure: measureLimits },
  tree: { needs: [GNU_TIME], measure: measureTree },
  window: { needs: [GNU_TIME, findChromium() ?? "chromium"], measure: measureWindow },
};

async function main(folder: string): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { json: { type: "boolean" }, runs: { type: "string", default: "3" } },
  });
  await build({
    absWorkingDir: root,
    entryPoints: {
      "search-model": "engine/cli/launch.ts",
      commands: "engine/bench/search-model.ts",
      "search-worker": "engine/cli/search-worker.ts",
    },
    outdir: folder,
    outExtension: { ".js": ".cjs" },
    bundle: true,
    platform: "node",
  });
  // The search starts as the command line does, from a code cache of the engine.
  execFileSync(
    process.execPath,
    [join(folder, "search-model.cjs"), root, "small", "reduced", "1"],
    {
      env: { ...process.env, SLOTLAB_RECORD_CODE_CACHE: "1" },
    },
  );
  const bench = { root, folder, runs: Number(values.runs) || 1, say: console.log };
  const figures: Record<string, unknown> = {};
  for (const name of positionals.length > 0 ? positionals : Object.keys(PARTS)) {
    const part = PARTS[name] as Part | undefined;
    if (!part) throw new Error(`no part "${name}": try ${Object.keys(PARTS).join(", ")}`);
    const missing = part.needs.filter((program) => !which.sync(program, { nothrow: true }));
    if (missing.length > 0) console.log(`Skipped "${name}", which needs ${missing.join(" and ")}.`);
    else Object.assign(figures, await part.measure(bench));
  }
  for (const [name, value] of Object.entries(figures))
    if (typeof value === "number") console.log(`${name}: ${value.toFixed(2)}`);
  if (values.json) console.log(JSON.stringify(figures));
}

const folder = mkdtempSync(join(tmpdir(), "slotlab-bench-"));
main(folder)
  .catch((error: Error) => {
    console.error(`The benchmark failed: ${error.message}`);
    process.exitCode = 1;
  })
  .finally(() => rmSync(folder, { recursive: true, force: true }));
