import { expect, expectAccessible, test } from "../../testing/fixtures";
import { reviewFromC } from "../../testing/review-from-c";
import { dropFiles } from "../../base/host/testing";

test("a patch of the model is reviewed, and a finding opens side by side", async ({
  lab,
  page,
}) => {
  await lab.start();
  await lab.button("Review a patch").click();
  await lab.button("A branch, commit or build…").click();
  await lab.pick("master+min-lsn-under-lock");
  await page.getByLabel("Time limit").selectOption("for at most 10 minutes");
  await lab.button("Start the review").click();

  const fixed = lab.results.getByRole("region", { name: "Fixed" });
  await expect(fixed).toContainText("invalidation-justified", { timeout: 400_000 });
  await lab.stop();
  await expect(lab.patch.locator("[data-status=ran]", { hasText: "LW_EXCLUSIVE" })).toBeVisible();
  await expectAccessible(page);
  expect((await lab.export("Mail")).text).toContain("invalidation-justified");

  await page.reload();
  await fixed.getByRole("button", { name: "Open side by side" }).first().click();
  await lab.expectVerdicts({ master: "violated", "master+min-lsn-under-lock": "holds" });
  await expect(lab.story).toContainText("invalidation-justified");
});

test("a C patch is reviewed on a dropped folder, and an edit there puts that out of date", async ({
  lab,
  page,
}, info) => {
  await reviewFromC(info.outputPath("postgres"), async (tree) => {
    await lab.start();
    await dropFiles(page, [tree]);
    return lab;
  });
});

test("a review's failure goes with the build that caused it", async ({ lab }) => {
  await lab.start();
  await lab.open(
    "mine.slotpatch",
    "slotlab patch, format 1\ntitle: Mine\nbase: master\n\n=== add X in slot/extra.ts\nconst X = nothing;\n\n=== end\n",
  );
  await expect(lab.problems).toContainText("nothing");
  await lab.button("Review").click();
  await expect(lab.results.locator(".failure").first()).toContainText("nothing");
  await lab.button("A branch, commit or build…").click();
  await lab.pick("master+min-lsn-under-lock");
  await expect(lab.results).not.toContainText("nothing");
});
