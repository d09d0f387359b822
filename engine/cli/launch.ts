#!/usr/bin/env node
// Starts the bundle of main.ts from the code cache that the build recorded, if it suits this Node.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { Script } from "node:vm";
import { needsRestartUnderCap, restartUnderCap } from "./address-space";
import { V8_FLAGS } from "./v8-flags.mts";

for (const flag of V8_FLAGS) setFlagsFromString(flag);

function launch(): void {
  const filename = join(__dirname, "commands.cjs");
  const cache = join(__dirname, `commands-${process.version}-${process.arch}.cache`);
  const script = new Script(
    `(function (exports, require, module, __filename, __dirname) {${readFileSync(filename, "utf8")}\n})`,
    { filename, cachedData: existsSync(cache) ? readFileSync(cache) : undefined },
  );
  if (process.env.SLOTLAB_RECORD_CODE_CACHE)
    process.on("exit", () => writeFileSync(cache, script.createCachedData()));
  const start = script.runInThisContext() as (...scope: unknown[]) => void;
  start(exports, require, module, filename, __dirname);
}

if (needsRestartUnderCap()) void restartUnderCap();
else launch();
