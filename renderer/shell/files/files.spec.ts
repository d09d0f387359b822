import { readFileSync } from "node:fs";
import { join } from "node:path";
import { scenarioTitled, typeAtEnd } from "../../base/host/testing";
import { expect, test } from "../../testing/fixtures";
import { Lab } from "../../testing/lab";

test("a second window can neither overwrite nor delete the first one's draft", async ({
  lab,
  page,
  context,
}) => {
  await lab.start();
  const other = new Lab(await context.newPage());
  await other.start();
  await typeAtEnd(page, "# typed in A");

  await other.openFromLibrary("copy-race");
  await other.command("Close All Tabs");
  await expect(other.tabs).toHaveCount(0);
  await other.page.reload();
  await expect(other.page.getByTestId("notice")).toContainText(/unsaved text.*reserve-race/);
  await page.reload();
  await expect(lab.scenario).toContainText("# typed in A");

  await test.step("the draft of a window that has closed goes to the next", async () => {
    await page.close();
    await other.page.reload();
    await other.page.getByRole("tab", { name: "reserve-race, unsaved" }).click();
    await expect(other.scenario).toContainText("# typed in A");
  });
});

test("Save As onto an open file leaves that file one tab, and loses no text", async ({
  lab,
  page,
}) => {
  await lab.start();
  const choose = (name: string, text?: string) =>
    page.evaluate(
      async ([name, text]) => {
        const folder = await navigator.storage.getDirectory();
        const handle = await folder.getFileHandle(name, { create: true });
        if (text) await new Response(text).body.pipeTo(await handle.createWritable());
        window.showOpenFilePicker = async () => [handle];
        window.showSaveFilePicker = async () => handle;
      },
      [name, text],
    );
  for (const name of ["clean", "edited", "mine"]) {
    await choose(`${name}.yaml`, scenarioTitled(name));
    await page.keyboard.press("ControlOrMeta+O");
    await expect(lab.scenario).toContainText(`title: ${name}`);
    if (name === "edited") await typeAtEnd(page, "# not saved");
  }

  await choose("clean.yaml");
  await page.keyboard.press("ControlOrMeta+Shift+S");
  await expect(lab.tabs).toHaveText(["reserve-race", "edited.yaml", "clean.yaml"]);
  await choose("edited.yaml");
  await page.keyboard.press("ControlOrMeta+Shift+S");
  await expect(lab.tabs).toHaveText(["reserve-race", "edited-unsaved.yaml", "edited.yaml"]);
  await expect(lab.scenario).toContainText("title: mine");
  await lab.tabs.nth(1).click();
  await expect(lab.activeTab).toHaveAccessibleName("edited-unsaved.yaml, unsaved");
  await expect(lab.scenario).toContainText("# not saved");
});

test("the drafts and settings that 0.1 stored open whole", async ({ lab, page }) => {
  const stored = JSON.parse(
    readFileSync(join(__dirname, "../../testing/stored-by-0.1.json"), "utf8"),
  );
  await page.route("**/favicon.ico", (route) => route.fulfill());
  await page.goto("/licenses.txt");
  await page.evaluate(async (stored) => {
    for (const [name, values] of Object.entries(stored)) {
      const opening = indexedDB.open(`slotlab-${name}`);
      opening.onupgradeneeded = () => {
        const store = opening.result.createObjectStore(name);
        for (const [key, value] of Object.entries(values)) store.put(JSON.stringify(value), key);
      };
      await new Promise((resolve) => (opening.onsuccess = resolve));
    }
  }, stored);
  await page.goto("/");
  const show = (name: string | RegExp) => lab.tabs.filter({ hasText: name }).click();
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");

  await show("Releases: tiny");
  await expect(lab.results).toContainText("This schedule passes on");
  await expect(lab.outdated).toContainText("slotlab itself");
  await show("Hunt on");
  await expect(lab.results).toContainText(/Stopped.*\d+ races? /);
  await show("Review: fix");
  await expect(page.getByRole("list", { name: "Patches" })).toContainText("fix.patch");

  await show("mine.yaml");
  await expect(lab.scenario).toContainText("# not saved");
  await expect(lab.chips).toHaveText(["master", "18.0"]);
  await show("Stepping mine");
  await expect(page.getByRole("listitem", { name: "one", exact: true })).toContainText(
    "ReplicationSlotAllocationLock",
  );

  await test.step("a patch follows the model, though the line above its edit is gone", async () => {
    await show(/^my-patch/);
    await page.keyboard.press("ControlOrMeta+Enter");
    await lab.expectVerdicts({ master: "holds", "master+my-patch": "holds" });
    const { text } = await lab.download(() => page.keyboard.press("ControlOrMeta+S"));
    expect(text.match(/^=== .*/gm)).toEqual(["=== change ReplicationSlotReserveWal", "=== end"]);
    expect(text).toContain('traceNote("Reserved.");');
    expect(text).not.toContain("JudgeReservation");
  });
});
