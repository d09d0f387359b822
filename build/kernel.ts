import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { dist, root } from "./paths";
import { runTool } from "./tools";

export const KERNEL_CODE: string = join(root, "engine/checker/explore/kernel-code.ts");

/** Compiles the search kernel into a module of the engine, so that every host has it without a file. */
export async function compileKernel(): Promise<void> {
  const binary = join(dist, "kernel.wasm");
  runTool(
    "assemblyscript/bin/asc.js",
    ...["engine/checker/kernel/index.ts", "--outFile", binary, "-O3"],
    ...["--runtime", "minimal", "--noAssert", "--use", "abort="],
  );
  writeFileSync(
    KERNEL_CODE,
    `export const kernelCode = new Uint8Array([${readFileSync(binary).join()}]);\n`,
  );
  rmSync(binary);
}
