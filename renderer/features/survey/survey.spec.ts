import { scenarioTitled } from "../../base/host/testing";
import { expect, expectAccessible, test } from "../../testing/fixtures";

test("the release matrix fills in, a cell opens its verdict, and both follow the scenario", async ({
  lab,
  page,
}) => {
  await lab.start("reserve-vs-wal-removal");
  await lab.button("Releases").click();
  await expect(lab.activeTab).toHaveText("Releases: reserve-vs-wal-removal");
  const cell = page.getByRole("button", { name: "Open 18.0: violated" });
  await expect(cell).toBeVisible({ timeout: 180_000 });
  await expectAccessible(page);
  await cell.click();
  await lab.expectVerdicts({ "18.0": "violated" });

  const releases = lab.tabs.filter({ hasText: "Releases" });
  await releases.click();
  await page.getByRole("button", { name: /^Open 17.8: holds/ }).click();
  await lab.expectVerdicts({ "17.8": "holds" });

  await lab.tabs.first().click();
  await lab.setScenario(`${scenarioTitled("Never true")}  - check: { log: no such line }\n`);
  await releases.click();
  await expect(lab.outdated).toContainText("the scenario");
  await lab.button("Check again").click();
  await expect(page.getByRole("row", { name: /^17\.0 .*violated check/ })).toBeVisible();
  await expect(lab.outdated).toBeHidden();
});

test("a hunt that is stopped keeps its tally, also over a reload", async ({ lab, page }) => {
  await lab.start();
  await lab.command("Hunt for Races");
  await page.getByLabel("How long to hunt").selectOption("for 15 minutes");
  await lab.button("Hunt").click();
  await expect(lab.results).toContainText(/\d+ races? /);
  await lab.button("Stop").click();
  await expect(lab.results).toContainText("Stopped.");
  await page.reload();
  await expect(lab.results).toContainText(/Stopped.*\d+ races? /);
});
