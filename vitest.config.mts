import vue from "@vitejs/plugin-vue";
import { defineConfig } from "vitest/config";
import { bundleEngineTests } from "./build/bundle-tests.mts";
import { V8_FLAGS } from "./engine/cli/v8-flags.mts";

export default defineConfig({
  plugins: [vue(), bundleEngineTests()],
  test: {
    include: ["{engine,electron,renderer,build,scenarios,docs}/**/*.test.ts"],
    globalSetup: "build/before-tests.ts",
    maxWorkers: "100%",
    execArgv: V8_FLAGS,
    // No test measures time; the limits only end one that hangs.
    testTimeout: 300_000,
    hookTimeout: 300_000,
  },
});
