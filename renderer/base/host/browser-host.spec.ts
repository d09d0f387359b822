import { expect, test, type Page } from "@playwright/test";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import {
  dropFiles,
  scenarioEditor,
  scenarioTitled,
  typeAtEnd,
  withoutFilePickers,
} from "./testing";

async function openLab(page: Page) {
  await page.goto("/#library=reserve-race");
  await expect(scenarioEditor(page)).toContainText("title");
}

/** Writes to the browser's private file system, whose handles stand in for the picker's. */
function writePrivateFile(page: Page, text: string) {
  return page.evaluate(async (text) => {
    const folder = await navigator.storage.getDirectory();
    const handle = await folder.getFileHandle("a.yaml", { create: true });
    const stream = await handle.createWritable();
    await stream.write(text);
    await stream.close();
    window.showOpenFilePicker = async () => [handle];
  }, text);
}

test("with a file handle, it saves in place and notices a change on disk", async ({ page }) => {
  await openLab(page);
  await writePrivateFile(page, scenarioTitled("First"));
  await page.keyboard.press("ControlOrMeta+O");
  await expect(page).toHaveTitle("a.yaml - slotlab");
  await writePrivateFile(page, scenarioTitled("Second"));
  await expect(scenarioEditor(page)).toContainText("Second");
  await typeAtEnd(page, "# mine");
  await page.keyboard.press("ControlOrMeta+S");
  await expect(page).toHaveTitle("a.yaml - slotlab");
  const saved = await page.evaluate(async () => {
    const [handle] = await window.showOpenFilePicker!({ multiple: false });
    return (await handle.getFile()).text();
  });
  expect(saved).toBe(`${scenarioTitled("Second")}# mine`);
});

test("without handles, it reads a copy and saves by download", async ({ page }) => {
  await withoutFilePickers(page);
  await openLab(page);
  for (const title of ["One", "Another of that name"]) {
    const chooser = page.waitForEvent("filechooser");
    await page.keyboard.press("ControlOrMeta+O");
    const buffer = Buffer.from(`\ufeff${scenarioTitled(title)}`, "utf16le");
    await (await chooser).setFiles({ name: "a.yaml", mimeType: "text/plain", buffer });
    await expect(scenarioEditor(page)).toContainText(title);
  }
  await typeAtEnd(page, "# mine");
  const download = page.waitForEvent("download");
  await page.keyboard.press("ControlOrMeta+S");
  expect((await download).suggestedFilename()).toBe("a.yaml");
  expect(readFileSync(await (await download).path(), "utf8")).toMatch(/^title: Another[^]*# mine$/);
});

test("a dropped folder becomes the workspace", async ({ page }, info) => {
  mkdirSync(info.outputPath("folder/deep"), { recursive: true });
  writeFileSync(info.outputPath("folder/deep/member.yaml"), scenarioTitled("Member"));
  await openLab(page);
  await dropFiles(page, [info.outputPath("folder")]);
  await page.getByText("member.yaml").click();
  await expect(scenarioEditor(page)).toContainText("Member");
});

test("the engine's worker compiles the model, while the page may compile nothing", async ({
  page,
}) => {
  await page.goto("/");
  await expect(page.getByRole("region", { name: "Results" })).toContainText(/violated/i);
  const refusal = await page.evaluate(async () => {
    await new Promise((resolve) => setTimeout(resolve));
    return Promise.resolve("return 1")
      .then(Function)
      .then(String, (error) => error.name);
  });
  expect(refusal).toBe("EvalError");
});
