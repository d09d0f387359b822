import { ENDLESS_SEARCH, scenarioTitled, typeAtEnd } from "../../base/host/testing";
import { expect, expectAccessible, test } from "../../testing/fixtures";

const WORKED_EXAMPLE = { master: "violated", "master+min-lsn-under-lock": "holds" };

test("it opens on a result, fits 1280x720, and is accessible in both themes", async ({
  lab,
  page,
}) => {
  await lab.start(null);
  await lab.expectVerdicts(WORKED_EXAMPLE);
  const title = lab.results.getByRole("heading", { name: "A stale minimum LSN costs" });
  await expect(title).toBeInViewport({ ratio: 1 });
  await expect(lab.story).toContainText("invalidation-justified");
  await expect(lab.scenario.locator(".about-prose")).toContainText(/^[^\n]{150}/, {
    useInnerText: true,
  });

  for (const part of [lab.button("Export"), lab.verdicts.last(), lab.source])
    await expect(part).toBeInViewport({ ratio: 0.99 });
  await expect(
    lab.source.locator(".view-line", { hasText: "s.data.invalidated = cause" }),
  ).toBeInViewport();
  await expectAccessible(page);
  await lab.command("Theme: Dark");
  await expect(page.locator("html")).toHaveAttribute("data-theme", "dark");
  await expectAccessible(page);

  await test.step("the timeline is one key away, and a step shows in the scenario", async () => {
    await page.keyboard.press("t");
    await expect(lab.timeline).toBeFocused();
    await page.keyboard.press("v");
    await expect(lab.scenario.locator(".selected-line").first()).toBeAttached();
    await expect(lab.scenario.locator(".view-line", { hasText: /sql:\sCHECKPOINT/ })).toContainText(
      "→",
    );
  });

  await test.step("a third build takes turns with the second, until there is room", async () => {
    const cells = (build: string) => lab.results.locator(`[data-build="${build}"]`);
    await lab.button("Add a build").click();
    await lab.pick("17.10");
    await lab.expectVerdicts({ ...WORKED_EXAMPLE, "17.10": "holds" });
    await expect(cells("17.10")).toHaveCount(0);
    await lab.button("Show its steps").click();
    await expect(cells("17.10").last()).toBeAttached();
    await expect(cells("master+min-lsn-under-lock")).toHaveCount(0);
    await lab.button("Maximise Results").click();
    await expect(cells("master+min-lsn-under-lock").last()).toBeAttached();
    await expect(lab.selectedStep).toHaveClass(/violated/);
  });

  await test.step("Explore offers the library's short race", async () => {
    await lab.button("Explore").click();
    await lab.button("Explore the library's race").click();
    await expect(lab.activeTab).toHaveText("stale-minimum-race");
    await expect(page.getByTestId("progress")).toBeVisible();
  });
});

test("the keyboard reaches the library, the tabs and the panes, which are remembered", async ({
  lab,
  page,
}) => {
  await lab.start(null);
  await page.keyboard.press("ControlOrMeta+Shift+F");
  await expect(page.getByRole("searchbox")).toBeFocused();
  await page.keyboard.type("stale minimum");
  await expect(page.locator("[role=treeitem][data-name]").first()).toContainText(/stale minimum/i);
  await page.keyboard.press("ControlOrMeta+A");
  await page.keyboard.type("checkpoint-cannot-save");
  await page.keyboard.press("Enter");
  await expect(lab.tabs).toHaveText(["checkpoint-cannot-save"]);
  await page.keyboard.press("ControlOrMeta+P");
  await lab.pick("reserve-race");
  await expect(lab.activeTab).toHaveText("reserve-race");
  await page.keyboard.press("Alt+PageUp");
  await expect(lab.activeTab).toHaveText("checkpoint-cannot-save");

  await page.getByRole("searchbox").focus();
  await page.keyboard.press("F6");
  await expect(lab.scenario.locator(":focus")).toBeAttached();

  const splitter = page.getByRole("separator", { name: "Resize the editor" });
  const before = await splitter.getAttribute("aria-valuenow");
  await splitter.press("ArrowRight");
  await expect(splitter).not.toHaveAttribute("aria-valuenow", before);
  const after = await splitter.getAttribute("aria-valuenow");
  await page.keyboard.press("F1");
  await expectAccessible(page);
  await page.reload();
  await expect(lab.tabs).toHaveText(["checkpoint-cannot-save", "reserve-race"]);
  await expect(splitter).toHaveAttribute("aria-valuenow", after);
});

test("unsaved text survives a reload, and closing it asks", async ({ lab, page }) => {
  await lab.start();
  await lab.open("a.yaml", scenarioTitled("Mine"));
  await expect(lab.activeTab).toHaveText("a.yaml");
  await typeAtEnd(page, "# unsaved");
  await lab.expectVerdicts({ master: "holds" });
  await page.reload();
  await expect(lab.scenario).toContainText("# unsaved");
  await page.keyboard.press("Alt+W");
  await lab.button("Cancel").click();
  await expect(lab.activeTab).toHaveAccessibleName("a.yaml, unsaved");
  await expect(lab.dialog).toBeHidden();
  await page.keyboard.press("Alt+W");
  await lab.button("Don't save").click();
  await expect(lab.tabs).toHaveText(["reserve-race"]);
});

test("a search leaves the editor free, and Stop says how far it came", async ({ lab, page }) => {
  await lab.start();
  await lab.open("endless.yaml", ENDLESS_SEARCH);
  await lab.button("Find a failing schedule").click();
  await expect(page.getByTestId("progress")).toContainText(/\d.* states/);
  await typeAtEnd(page, "# meanwhile");
  await lab.button("Stop").click();
  await expect(lab.results).toContainText(/Incomplete. Stopped after \d.* states/);

  await test.step("a violation that it had met keeps its trace", async () => {
    const unfixed = ENDLESS_SEARCH.replace(/compare: .*/, "compare: ['18.0']");
    await lab.setScenario(`${unfixed}      f: [CHECKPOINT]\n`);
    await lab.command("List Every Way to Fail");
    await lab.button("Explore").click();
    await expect(page.getByTestId("progress")).toContainText("breaks");
    await lab.button("Stop").click();
    await lab.expectVerdicts({ "18.0": "violated" });
    await lab.showTimeline();
    await expect(lab.selectedStep).toHaveClass(/violated/);
  });
});
