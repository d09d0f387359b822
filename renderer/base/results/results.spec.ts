import { expect, test } from "../../testing/fixtures";
import { ENDLESS_SEARCH, scenarioTitled, typeAtEnd } from "../host/testing";

const PATCHED = "master+min-lsn-under-lock";

/** A patch of the model that changes no behaviour. */
function patchAdding(name: string) {
  return `slotlab patch, format 1\ntitle: Adds ${name}\nbase: master\n\n=== add ${name} in slot/extra.ts\nconst ${name} = 1;\n\n=== end\n`;
}

test("a verdict is out of date while its text has an error, and the chips edit that text", async ({
  lab,
  page,
}) => {
  await lab.start();
  await lab.open("a.yaml", scenarioTitled("Mine"));
  await lab.expectVerdicts({ master: "holds" });
  await typeAtEnd(page, "  - no such step");
  await expect(lab.outdated).toContainText("the scenario");
  await expect(lab.verdicts).toContainText("out of date");
  await lab.setScenario(scenarioTitled("Mine"));
  await expect(lab.verdicts).not.toContainText("out of date");

  await lab.button("Add a build").click();
  await lab.pick("18.0");
  await expect(lab.scenario).toContainText('compare: [master, "18.0"]');
  await lab.expectVerdicts({ master: "holds", "18.0": "holds" });
  await lab.setScenario(`compare: ["18.0"]\n${scenarioTitled("Mine")}`);
  await lab.expectVerdicts({ "18.0": "holds" });
  await expect(lab.chips).toHaveText(["18.0"]);
});

test("a race is out of date through its next search, and a script is never searched", async ({
  lab,
  page,
}) => {
  await lab.start();
  const race = `title: Small\ncompare: [${PATCHED}]\nsteps:\n  - race:\n      a: [CHECKPOINT]\n      b: [write_wal: 1]\n`;
  await lab.open("a.yaml", race);
  await lab.button("Find a failing schedule").click();
  await expect(lab.verdicts).toContainText("holds in all schedules");

  await lab.setScenario(ENDLESS_SEARCH);
  await lab.button("Explore again").click();
  await expect(page.getByTestId("progress")).toContainText(/\d.* states/);
  await expect(lab.verdicts).toContainText("out of date");

  await test.step("a search that has to wait says for what", async () => {
    await lab.open("b.yaml", race);
    await lab.button("Find a failing schedule").click();
    await expect(page.getByTestId("progress")).toContainText("Queued");
    await expect(lab.results).toContainText("starts when a.yaml ends");
    await lab.button("Go to that tab").click();
    await lab.button("Stop").click();
    await lab.tabs.filter({ hasText: "b.yaml" }).click();
    await expect(lab.verdicts).toContainText("holds in all schedules");
  });

  await lab.setScenario(`compare: [${PATCHED}]\n${scenarioTitled("A script now")}`);
  await lab.button("Explore again").click();
  await expect(lab.verdicts).toContainText("holds in this schedule");
});

test("it is always plain which patch a build means", async ({ lab, page }) => {
  await lab.start();
  await lab.open("mine.slotpatch", patchAdding("FIRST"));
  await expect(lab.activeTab).toHaveText("mine.slotpatch");
  await lab.open("a.yaml", `compare: [master, master+mine]\n${scenarioTitled("Mine")}`);
  await lab.expectVerdicts({ master: "holds", "master+mine": "holds" });
  const trace = await lab.export("JSON trace");

  await test.step("a trace's patch yields to the user's, and can be opened", async () => {
    await lab.tabs.filter({ hasText: "mine.slotpatch" }).click();
    await page.keyboard.press("Alt+W");
    await lab.open("mine.slotpatch", patchAdding("SECOND"));
    await expect(lab.activeTab).toHaveText("mine.slotpatch");
    await lab.open(trace.name, trace.text);
    await expect(lab.results).toContainText(
      "+mine is your own patch. The trace was made with another.",
    );
    // A mistake that is undone shows that the text was checked, which is when a live run starts.
    await typeAtEnd(page, "oops");
    await expect(lab.problems).toBeVisible();
    await page.keyboard.press("ControlOrMeta+Z");
    await expect(lab.problems).toBeHidden();
    await expect(lab.results).toHaveAttribute("aria-busy", "false");
    await expect(lab.outdated).toContainText("the patch mine");
    await typeAtEnd(page, "# edited");
    await expect(lab.outdated).toBeHidden();
    await expect(lab.verdicts.last()).not.toContainText("out of date");
    await lab.button("Open that patch").click();
    await expect(lab.button("FIRST")).toBeVisible();
  });

  await lab.open("min-lsn-under-lock.slotpatch", patchAdding("THIRD"));
  await expect(lab.activeTab).toHaveText("min-lsn-under-lock.slotpatch");
  await lab.open("b.yaml", `compare: [${PATCHED}]\n${scenarioTitled("Hidden")}`);
  await expect(lab.results).toContainText("hides the library's patch of that name");

  await lab.open("min-lsn-under-lock.slotpatch", patchAdding("FOURTH"));
  await expect(lab.button("FOURTH")).toBeVisible();
  const twins = lab.tabs.filter({ hasText: "min-lsn-under-lock.slotpatch" });
  expect(new Set(await twins.allTextContents()).size).toBe(2);
  await lab.tabs.filter({ hasText: "b.yaml" }).click();
  await expect(lab.results).toContainText("2 open patches are called min-lsn-under-lock");
});

test("the selected step outlasts a look at another tab, and is the one that a picture shows", async ({
  lab,
  page,
}) => {
  await lab.start("stale-minimum");
  await lab.expectVerdicts({ master: "violated", [PATCHED]: "holds" });
  await lab.showTimeline();
  await lab.timeline.press("d");
  await expect(lab.selectedStep).toHaveAttribute("data-build", PATCHED);
  const step = await lab.stepNumber.inputValue();
  await expect(page.getByTestId("divergence")).toContainText(`(step ${step})`);

  await lab.activeTab.dblclick();
  await lab.openFromLibrary("reserve-race");
  await lab.tabs.first().click();
  await expect(lab.stepNumber).toHaveValue(step);
  await expect(lab.selectedStep).toHaveAttribute("data-build", PATCHED);

  for (const view of ["Lock graph", "WAL ruler"]) {
    const { text } = await lab.export("SVG picture", view);
    expect(text).toContain(PATCHED);
    expect(text).toContain(`step ${step}`);
  }
  await lab.command("Timeline: Go to Violation");
  await expect(lab.selectedStep).toHaveClass(/violated/);
});
