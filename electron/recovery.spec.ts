import type { Page } from "@playwright/test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import {
  ENDLESS_SEARCH,
  scenarioEditor,
  scenarioTitled,
  typeAtEnd,
} from "../renderer/base/host/testing";
import { expect, test, type Desktop } from "./testing";

async function startSearch(desktop: Desktop) {
  await desktop.clickMenu("Run", "Explore All Schedules");
  await expect(desktop.page.getByTestId("progress")).toContainText(/\d.* states/);
  return (await desktop.engines()).search;
}

function isRunning(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

async function draftIsOnDisk({ env }: Desktop, text: string) {
  const folder = join(env.SLOTLAB_USER_DATA, "drafts");
  const drafts = () => readdirSync(folder).filter((name) => name.endsWith(".json"));
  await expect
    .poll(() =>
      drafts()
        .map((name) => readFileSync(join(folder, name)))
        .join(),
    )
    .toContain(text);
}

function closeWindow({ app }: Desktop) {
  return app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
}

const results = (page: Page) => page.getByRole("region", { name: "Results" });

test("the engine is killed in mid-search, then stopped, and nothing is lost", async ({
  desktop,
}) => {
  const page = await desktop.launch(desktop.put("endless.yaml", ENDLESS_SEARCH));
  await expect(page).toHaveTitle("endless.yaml - slotlab");
  await typeAtEnd(page, "# unsaved");
  const killed = await startSearch(desktop);
  process.kill(killed, "SIGKILL");
  await expect(results(page)).toContainText("quit unexpectedly");
  await expect(scenarioEditor(page)).toContainText("# unsaved");

  const stopped = await startSearch(desktop);
  expect(stopped).not.toBe(killed);
  await desktop.clickMenu("Run", "Stop");
  await expect(results(page)).toContainText(/stopped.*\d.* states/i);
  await expect.poll(() => isRunning(stopped)).toBe(false);

  await desktop.clickMenu("Run", "Run One Schedule");
  await expect(results(page)).toContainText(/holds/i);
});

test("unsaved text survives a crash of the window, and of the whole app", async ({ desktop }) => {
  const path = desktop.put("a.yaml", scenarioTitled("Crash"));
  await expect(await desktop.launch(path)).toHaveTitle("a.yaml - slotlab");
  await typeAtEnd(desktop.page, "# before the crash");
  await draftIsOnDisk(desktop, "# before the crash");

  // Playwright gives up on a page that has crashed, so the main process looks at the new one.
  const renderer = await desktop.app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getOSProcessId(),
  );
  process.kill(renderer, "SIGKILL");
  const textAfterCrash = () =>
    desktop.app.evaluate(({ BrowserWindow }, crashed) => {
      const { webContents } = BrowserWindow.getAllWindows()[0];
      if (webContents.isCrashed() || webContents.getOSProcessId() === crashed) return "";
      return webContents.executeJavaScript("document.body.innerText");
    }, renderer);
  await expect.poll(textAfterCrash).toMatch(/#\sbefore\sthe\scrash/);

  await desktop.kill();
  const page = await desktop.launch();
  await expect(page).toHaveTitle("• a.yaml - slotlab");
  await expect(scenarioEditor(page)).toContainText("# before the crash");
  expect(readFileSync(path, "utf8")).toBe(scenarioTitled("Crash"));
  await page.keyboard.press("ControlOrMeta+S");
  await expect.poll(() => readFileSync(path, "utf8")).toContain("# before the crash");
});

test("closing asks about unsaved text, and the window comes back as it was", async ({
  desktop,
}) => {
  const path = desktop.put("a.yaml", scenarioTitled("Closing"));
  const page = await desktop.launch(path);
  await expect(page).toHaveTitle("a.yaml - slotlab");
  const bounds = { x: 30, y: 40, width: 1280, height: 720 };
  await desktop.app.evaluate(
    ({ BrowserWindow }, bounds) => BrowserWindow.getAllWindows()[0].setBounds(bounds),
    bounds,
  );
  await typeAtEnd(page, "# unsaved");
  const engines = Object.values(await desktop.engines());
  expect(engines).not.toEqual([]);

  await closeWindow(desktop);
  await page.getByRole("button", { name: "Cancel" }).click();
  await expect(page.getByText("Save your changes?")).toBeHidden();
  await closeWindow(desktop);
  await page
    .getByRole("button", { name: "Save all" })
    .click()
    .catch(() => expect(page.isClosed()).toBe(true));
  await expect.poll(() => desktop.child!.exitCode).toBe(0);
  expect(readFileSync(path, "utf8")).toContain("# unsaved");
  await expect.poll(() => engines.filter(isRunning)).toEqual([]);

  await expect(await desktop.launch()).toHaveTitle("a.yaml - slotlab");
  expect(
    await desktop.app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].getBounds()),
  ).toEqual(bounds);
  await closeWindow(desktop);
  await expect.poll(() => desktop.child!.exitCode).toBe(0);
});
