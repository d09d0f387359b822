// Usage: tsx build/bundle.ts [--force] [TARGET...]. Makes the targets whose sources have changed.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { digest } from "./digest.mts";
import { dist, root } from "./paths";
import { TARGETS } from "./targets";

const SOURCES_OF_ALL = ["package.json", "package-lock.json", "tsconfig.json", "vite.config.mts"];

async function make(name: string, force: boolean): Promise<void> {
  const target = TARGETS[name];
  if (!target) throw new Error(`no target "${name}": try ${Object.keys(TARGETS).join(", ")}`);
  const stamp = join(dist, ".stamps", name);
  const current = digest(root, ["build", ...target.sources], SOURCES_OF_ALL);
  const isThere = existsSync(stamp) && existsSync(target.product ?? stamp);
  if (!force && isThere && readFileSync(stamp, "utf8") === current) return;
  console.error(`Building ${name}...`);
  mkdirSync(dirname(stamp), { recursive: true });
  rmSync(stamp, { force: true });
  await target.make();
  writeFileSync(stamp, current);
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { force: { type: "boolean", default: false } },
  });
  // All the others contain the kernel.
  for (const name of new Set([
    "kernel",
    ...(positionals.length ? positionals : Object.keys(TARGETS)),
  ])) {
    await make(name, values.force);
  }
}

main().catch((error: Error) => {
  console.error(`The build failed: ${error.message}`);
  process.exitCode = 1;
});
