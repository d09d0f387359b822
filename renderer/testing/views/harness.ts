import type { Page } from "@playwright/test";
import vue from "@vitejs/plugin-vue";
import { join } from "node:path";
import { dist } from "../../../build/paths";
import { serveUi } from "../../../engine/cli/serve";

/** Builds the page in harness/, and serves it on loopback under the app's own content policy. */
export async function serveHarness() {
  const { build } = await import("vite");
  const outDir = join(dist, "views-harness");
  await build({
    configFile: false,
    root: join(__dirname, "harness"),
    base: "./",
    logLevel: "error",
    plugins: [vue()],
    build: { outDir, emptyOutDir: true, target: "chrome114", assetsInlineLimit: 0 },
  });
  return serveUi(outDir, { port: 0 });
}

export async function show(page: Page, url: string, props: object, view = "ResultView") {
  await page.goto(url);
  await page.evaluate(
    ([name, json]) =>
      Reflect.get(window, "show")(name, json) && document.fonts.ready.then(() => {}),
    [view, JSON.stringify(props)],
  );
}

export async function setTheme(page: Page, theme: string) {
  await page.evaluate((name) => (document.documentElement.dataset.theme = name), theme);
}

/** The payload of the view's latest event of this name. */
export async function lastEmitted(page: Page, name: string) {
  const emitted: [string, unknown][] = await page.evaluate(() => Reflect.get(window, "emitted"));
  return emitted.findLast(([event]) => event === name)?.[1];
}
