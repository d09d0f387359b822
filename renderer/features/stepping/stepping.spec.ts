import { expect, expectAccessible, test } from "../../testing/fixtures";

const RACE = `title: Two creators
steps:
  - race:
      one: ["SELECT pg_create_physical_replication_slot('a', true)"]
      two: ["SELECT pg_create_physical_replication_slot('b', true)"]
`;

test("a race is scheduled by hand, with faults and undo, and kept", async ({ lab, page }) => {
  await lab.start();
  await lab.open("race.yaml", RACE);
  await lab.button("Step").click();
  const process = (name: string) => page.getByRole("listitem", { name, exact: true });
  await expect(process("two")).toContainText("pg_create_physical_replication_slot('b', true)");

  await test.step("a blocked process says why", async () => {
    await process("one").getByRole("button", { name: "Run to…" }).click();
    await lab.pick("CreateSlotOnDisk");
    await expect(process("one")).toContainText("ReplicationSlotAllocationLock");
    await expect(lab.source).toContainText("CreateSlotOnDisk");
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await expect(process("two")).toContainText(/wants ReplicationSlotAllocationLock.* by one/);
    await expectAccessible(page);
  });

  await test.step("moves are undone, and survive a reload", async () => {
    await page.keyboard.press("ControlOrMeta+Z");
    await expect(process("two")).not.toContainText("blocked");
    await lab.button("Redo").click();
    await expect(process("two")).toContainText("blocked");
    await page.reload();
    await expect(process("two")).toContainText("blocked");
  });

  await test.step("a save fails, and the server crashes", async () => {
    await process("one")
      .getByRole("button", { name: /save fault/ })
      .click();
    await process("one").getByRole("button", { name: "Run", exact: true }).click();
    await expect(process("two")).not.toContainText("blocked");
    await page.getByRole("button", { name: /crash fault/ }).click();
    await lab.button("Finish the race").click();
    await expect(page.getByText("The scenario has ended")).toBeVisible();
  });

  await lab.button("Keep as a scenario").click();
  await expect(lab.activeTab).toHaveText("race-by-hand.yaml");
  await lab.expectVerdicts({ master: "holds" });
  const { text } = await lab.export("Mail");
  expect(text).toMatch(/could not \w+ (to )?file/);
  expect(text).toContain("database system was not properly shut down");
});
