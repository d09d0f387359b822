import { scenarioTitled, typeAtEnd } from "../../base/host/testing";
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
  await lab.showTimeline();
  await lab.stepNumber.fill("10");
  await lab.stepNumber.press("Enter");
  await expect(lab.scenario.locator(".selected-line").first()).toBeAttached();
  await test.step("a picture does not set unrelated schedules side by side", async () => {
    await lab.results.getByLabel("Schedule shown").selectOption("Each build's own");
    expect((await lab.export("SVG picture")).text).not.toContain("First divergence");
  });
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

test("what is pasted from a mail or a diff is mended, and the lines around it stay", async ({
  lab,
}) => {
  await lab.start();
  await lab.open("a.yaml", scenarioTitled("Mine"));
  await expect(lab.activeTab).toHaveText("a.yaml");
  for (const mark of ["> ", "+"]) {
    await lab.setScenario(`title: Mine\n# Keep ${mark}me.\n${mark}steps:\n${mark}  - CHECKPOINT\n`);
    await lab.problems.getByRole("button", { name: /^Remove the/ }).click();
    await expect(lab.scenario.locator(".view-line")).toHaveText([
      /title:\sMine/,
      /Keep/,
      /^steps:/,
      /^\s+-\sCHECKPOINT/,
      "",
    ]);
    await expect(lab.problems).toBeHidden();
  }
});

test("a wide result is brief in the line and whole on hover, and Enter after a word starts a line", async ({
  lab,
  page,
}) => {
  await lab.start();
  const create = "SELECT pg_create_physical_replication_slot('s', true)";
  await lab.open(
    "a.yaml",
    `title: Wide\nsteps:\n  - ${create}\n  - SELECT * FROM pg_replication_slots\n`,
  );
  await expect(lab.scenario).toContainText(/→\s+s\s+\|\s+0\/\w+\s+\|\s+reserved/);
  await lab.scenario.locator(".step-result").last().hover();
  const table = page.getByRole("tooltip").filter({ hasText: "wal_status" });
  await expect(table.getByText(/^wal_status/)).toBeInViewport();
  const bars = (await table.innerText())
    .split("\n")
    .map((line) => line.indexOf("|"))
    .filter((at) => at > 0);
  expect(bars.length).toBeGreaterThan(15);
  expect(new Set(bars).size).toBe(1);

  await page.mouse.move(0, 0);
  await expect(table).toBeHidden();
  await typeAtEnd(page, "  - hold: ");
  await page.keyboard.type("checkpointer");
  await page.keyboard.press("Control+Space");
  await expect(page.getByRole("option", { name: /^checkpointer/ })).toBeVisible();
  await page.keyboard.press("Enter");
  await page.keyboard.insertText("# below");
  await expect(lab.scenario.locator(".view-line", { hasText: "below" })).toHaveText(
    /^\s*#\sbelow$/,
  );
});

test("a psql session from a mail is pasted, and runs as a scenario", async ({ lab }) => {
  await lab.start();
  await lab.command("New Scenario");
  await lab.pick("");
  await lab.setScenario(
    "> postgres=# select pg_create_physical_replication_slot('s',\n> postgres(# true);\n>  (s,0/1)\n> (1 row)\n",
  );
  await expect(lab.scenario).toContainText(/steps:.*#\s\(1\srow\)/);
  await lab.expectVerdicts({ master: "holds" });
});
