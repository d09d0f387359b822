import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./paths";

export const KERNEL_CODE: string = join(root, "engine/checker/explore/kernel-code.ts");

/** Compiles the search kernel into a module of the engine, so that every host has it without a file. */
export async function compileKernel(): Promise<void> {
  const asc = await import("assemblyscript/asc");
  const { error } = await asc.main(
    ["engine/checker/kernel/index.ts", "--baseDir", root, "--outFile", "kernel.wasm", "-O3"].concat(
      ["--runtime", "minimal", "--noAssert", "--use", "abort="],
    ),
    {
      stderr: process.stderr,
      writeFile: (_name, bytes): void =>
        writeFileSync(KERNEL_CODE, `export const kernelCode = new Uint8Array([${bytes}]);\n`),
    },
  );
  if (error) throw error;
}
