import { defineConfig } from "@playwright/test";
import { join } from "node:path";
import { findChromium } from "./build/chromium";
import { dist } from "./build/paths";

// No page lives long enough to win back the time that V8 would spend optimising it.
const V8_FLAGS = [
  "--wasm-tiering-budget=200000000",
  "--invocation-count-for-maglev=2000",
  "--invocation-count-for-turbofan=30000",
];

export default defineConfig({
  outputDir: join(dist, "test-results"),
  globalSetup: "./build/serve-for-tests.ts",
  forbidOnly: Boolean(process.env.CI),
  workers: 2,
  reporter: "list",
  timeout: 600_000,
  expect: { timeout: 60_000 },
  testMatch: "**/*.spec.ts",
  use: {
    baseURL: process.env.SLOTLAB_TEST_URL,
    viewport: { width: 1280, height: 720 },
    screenshot: "only-on-failure",
    actionTimeout: 60_000,
    launchOptions: {
      executablePath: findChromium(),
      args: ["--disable-gpu", "--disable-quic", `--js-flags=${V8_FLAGS.join(" ")}`],
    },
  },
  projects: [
    { name: "browser", testDir: "renderer" },
    { name: "desktop", testDir: "electron", workers: 1 },
    { name: "package", testDir: "build", workers: 1 },
  ],
});
