import { expect, expectAccessible, test } from "../../testing/fixtures";

const ORIGINAL = "master+min-lsn-under-lock";
const VARIANT = `${ORIGINAL}-variant`;
const NEW_INVARIANT = `
interface StoreCount {
  stores: number;
}
const Minimum = ghost<StoreCount>();

/** @invariant */
function JudgeStores(): void {
  Minimum.stores++;
  if (Minimum.stores > 1) violation("few-stores", "The minimum is stored twice.");
}
`;

test("a shared lock in place of the exclusive one leaves the race", async ({ lab, page }) => {
  await lab.start();
  await lab.openFromLibrary("min-lsn-under-lock");
  await expect(lab.source).toContainText("LW_EXCLUSIVE");
  await lab.select("LW_EXCLUSIVE", lab.source);

  await test.step("a mistake is marked, and completion mends it", async () => {
    await page.keyboard.type("LW_SHA");
    await expect(lab.problems).toContainText("LW_SHA");
    await page.keyboard.press("Control+Space");
    await expect(page.getByRole("option", { name: /LW_SHARED/ })).toBeVisible();
    await page.keyboard.press("Enter");
    await expect(lab.problems).toBeHidden();
  });

  await lab.button("Explore").click();
  await lab.expectVerdicts({ [ORIGINAL]: "holds", [VARIANT]: "violated" });
  await expectAccessible(page);

  await expect(lab.source.getByTitle("Choose a file")).toHaveText("slot/horizons.ts");
  await lab.button("Diff").click();
  await expect(lab.source.locator(".line-insert").first()).toBeAttached();
  const { name, text } = await lab.download(() => page.keyboard.press("ControlOrMeta+S"));
  expect(name).toBe("min-lsn-under-lock-variant.slotpatch");
  expect(text.match(/^=== .*/gm)).toEqual([
    "=== change ReplicationSlotsComputeRequiredLSN",
    "=== end",
  ]);
  expect(text).not.toContain("LW_EXCLUSIVE");
});

test("a build's source gets an invariant, which survives a reload", async ({ lab, page }) => {
  await lab.start(null);
  await lab.expectVerdicts({ master: "violated", [ORIGINAL]: "holds" });
  await page.keyboard.press("ControlOrMeta+Shift+O");
  await lab.pick("ReplicationSlotsComputeRequiredLSN");
  await expect(lab.activeTab).toHaveText("master source");
  await lab.select("XLogSetReplicationSlotMinimumLSN", lab.source);
  await page.keyboard.press("F12");
  await expect(lab.source.getByTitle("Choose a file")).toContainText("xlog/");
  await lab.select("{", lab.source);
  await lab.paste("{\n  JudgeStores();");
  await page.keyboard.press("ControlOrMeta+End");
  await lab.paste(NEW_INVARIANT);
  await expect(lab.button("JudgeStores")).toBeVisible();
  await expect(lab.activeTab).toHaveAccessibleName("my-patch, unsaved");

  await test.step("a new name is kept by a click elsewhere", async () => {
    await page.getByTitle("The patch's name").click();
    await page.getByLabel("Name", { exact: true }).fill("counted");
    await lab.source.locator(".view-lines").first().click();
    await expect(lab.activeTab).toHaveAccessibleName("counted, unsaved");
  });

  await page.reload();
  await expect(lab.button("JudgeStores")).toBeVisible();
  await lab.button("Run").click();
  await lab.expectVerdicts({ master: "violated", "master+counted": "violated" });
  await expect(lab.verdicts.last()).toContainText("few-stores");
});
