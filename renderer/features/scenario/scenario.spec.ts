import { expect, expectAccessible, test } from "../../testing/fixtures";

test("a scenario is written with help, and runs as it is typed", async ({ lab, page }) => {
  await lab.start();
  await lab.command("New Scenario");
  await lab.pick("");
  await expect(lab.activeTab).toHaveText("untitled.yaml");

  await test.step("a wrong name is marked and fixed", async () => {
    await lab.setScenario(
      "title: Mine\nsteps:\n  - sql: SELECT pg_create_physical_replication_slt('s', true)\n",
    );
    await expect(lab.problems).toContainText(/3:\d+.*pg_create_physical_replication_slt/);
    await expect(lab.scenario.locator(".squiggly-error")).toBeAttached();
    await expectAccessible(page);
    await lab.problems.getByRole("button").last().click();
    await expect(lab.problems).toBeHidden();
    await expect(lab.scenario).toContainText(/→\s\(s,0\/\w+\)/);
  });

  await test.step("a hold point is completed, and shows where it stopped", async () => {
    await page.keyboard.press("ControlOrMeta+End");
    await lab.paste("  - hold: checkpointer\n    at: KeepLogS");
    await page.keyboard.press("Control+Space");
    await expect(page.getByRole("option", { name: /^KeepLogSeg/ })).toBeVisible();
    await page.keyboard.press("Enter");
    await lab.paste("\n  - session: c\n    sql: CHECKPOINT\n  - release: checkpointer");
    await expect(lab.scenario.locator(".held", { hasText: "CreateCheckPoint" })).toBeVisible();
    await lab.expectVerdicts({ master: "holds" });
  });

  await lab.scenario.getByText("pg_create_physical_replication_slot").hover();
  await expect(page.getByRole("tooltip")).toContainText("immediately_reserve");
});

test("a race is explored, and its counterexample opens as a script", async ({ lab }) => {
  await lab.start();
  const verdicts = { "master~reserve-wal-lock": "violated", master: "holds" };
  await lab.button("Find a failing schedule").click();
  await lab.expectVerdicts(verdicts);
  await expect(lab.scenario).toContainText(/→\sok/);
  await lab.results.getByLabel("Step number").fill("10");
  await lab.results.getByLabel("Step number").press("Enter");
  await expect(lab.scenario.locator(".selected-line").first()).toBeAttached();
  await lab.results.getByRole("tab", { name: "Comparison" }).click();
  await lab.results
    .getByRole("button", { name: /as a script/ })
    .first()
    .click();
  await expect(lab.activeTab).toHaveText("reserve-race-counterexample.yaml");
  await expect(lab.verdicts.first()).toContainText("violated");
});

test("a script is explored as a race", async ({ lab }) => {
  await lab.start("reserve-vs-invalidation");
  await lab.button("Explore").click();
  await expect(lab.activeTab).toHaveText("reserve-vs-invalidation-as-race.yaml");
  await expect(lab.verdicts.filter({ hasText: "violated" }).first()).toContainText("states");
});
