import { expect, test } from "@playwright/test";
import { createPatch } from "diff";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { dropFiles } from "../base/host/testing";
import type { Lab } from "./lab";

const SLOT_C = "src/backend/replication/slot.c";
const PATCH = "0001-no-lock.patch";
const FOLDERS = [
  "configure.ac",
  "src/include",
  "src/backend/replication",
  "src/backend/access/transam",
  "src/backend/storage/lmgr",
  "src/backend/utils/misc",
];

/** Takes the allocation lock out of the reservation, which brings the first thread's race back. */
function withoutLock(text: string) {
  return text.replace(/^ReplicationSlotReserveWal\(void\)$[^]*?^}/m, (body) =>
    body.replace(/^.*\(ReplicationSlotAllocationLock\b.*\n/gm, ""),
  );
}

/** The whole review in either host, on a copy of the tree at `tree`, which `start` makes the lab's. */
export async function reviewFromC(tree: string, start: (tree: string) => Promise<Lab>) {
  const source = process.env.SLOTLAB_PG_SOURCE ?? "";
  const original = existsSync(join(source, SLOT_C))
    ? readFileSync(join(source, SLOT_C), "utf8")
    : "";
  test.skip(
    withoutLock(original) === original,
    "Name a folder with the source of PostgreSQL 18.2 or later in SLOTLAB_PG_SOURCE.",
  );
  for (const path of FOLDERS) cpSync(join(source, path), join(tree, path), { recursive: true });
  const patch = join(dirname(tree), PATCH);
  writeFileSync(patch, createPatch(`a/${SLOT_C}`, original, withoutLock(original)));

  const lab = await start(tree);
  const { page } = lab;
  await dropFiles(page, [patch]);
  await expect(page.getByRole("group", { name: "What to review" })).toContainText(/PostgreSQL \d/);
  await expect(lab.patch).toContainText("ReplicationSlotAllocationLock");
  await page.getByLabel("Time limit").selectOption("for at most 10 minutes");
  await lab.button("Review").click();

  const introduced = lab.results.getByRole("region", { name: "Introduced" });
  await expect(introduced).toBeVisible({ timeout: 500_000 });
  await lab.stop();
  await expect(lab.patch.locator("[data-status=ran]")).toHaveCount(2);

  await test.step("a finding opens on both builds, and steps through the C", async () => {
    await introduced.getByRole("button", { name: "Open side by side" }).first().click();
    await lab.expectVerdicts({ tree: "holds", [`tree+./${PATCH}`]: "violated" });
    await lab.story
      .getByText(/slot\.c:\d+/)
      .first()
      .click();
    await expect(lab.source).toContainText(/\w\.c:\d+/);
    await expect(lab.source.locator(".view-lines")).toContainText(";");
  });

  await test.step("an edit in the folder is noticed, and F5 reviews again", async () => {
    await lab.tabs.filter({ hasText: "Review" }).click();
    await expect(lab.outdated).toBeHidden();
    writeFileSync(join(tree, SLOT_C), `${original}\n/* Saved in an editor. */\n`);
    await expect(lab.outdated).toContainText("the PostgreSQL folder");
    await page.keyboard.press("F5");
    await expect(lab.results).toHaveAttribute("aria-busy", "true");
    await expect(lab.outdated).toBeHidden();
    await expect(page.getByTestId("progress")).toBeVisible();
    await lab.stop();
    writeFileSync(patch, readFileSync(patch, "utf8").replace(/^/, "A new version.\n\n"));
    await expect(lab.outdated).toContainText(PATCH);
  });
  return lab;
}
