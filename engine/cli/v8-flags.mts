/**
 * With its defaults, V8 spends as long optimising the parsers as a command spends running them.
 * The names of these flags change between versions of Node.
 */
export const V8_FLAGS: string[] = process.versions.node.startsWith("20.")
  ? [
      "--wasm-tiering-budget=20000000",
      "--interrupt-budget=200000",
      "--no-baseline-batch-compilation",
      "--max-inlined-bytecode-size-cumulative=100",
      "--semi-space-growth-factor=16",
    ]
  : [];
