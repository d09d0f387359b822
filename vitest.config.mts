import vue from "@vitejs/plugin-vue";
import { defineConfig } from "vitest/config";
import { bundleEngineTests } from "./build/bundle-tests.mts";

export default defineConfig({
  plugins: [vue(), bundleEngineTests()],
  test: {
    include: ["{engine,electron,renderer,build,scenarios,docs}/**/*.test.ts"],
    globalSetup: "build/before-tests.ts",
    maxWorkers: "100%",
    // Most generated code runs briefly, and optimising it took a third of the time. Later Nodes lack the flag.
    execArgv: process.versions.node.startsWith("20.") ? ["--interrupt-budget=2000000"] : [],
    // No test measures time; the limits only end one that hangs.
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
