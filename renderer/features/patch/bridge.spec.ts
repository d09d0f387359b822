import { expect, expectAccessible, test } from "../../testing/fixtures";

const C_PATCH = `Subject: [PATCH v2] Take the control lock exclusively

diff --git a/src/backend/replication/slot.c b/src/backend/replication/slot.c
--- a/src/backend/replication/slot.c
+++ b/src/backend/replication/slot.c
@@ -1230,2 +1230,2 @@ ReplicationSlotsComputeRequiredLSN(void)
-\tLWLockAcquire(ReplicationSlotControlLock, LW_SHARED);
+\tLWLockAcquire(ReplicationSlotControlLock, LW_EXCLUSIVE);
 \tfor (i = 0; i < max_replication_slots; i++)
diff --git a/src/backend/storage/buffer/bufmgr.c b/src/backend/storage/buffer/bufmgr.c
--- a/src/backend/storage/buffer/bufmgr.c
+++ b/src/backend/storage/buffer/bufmgr.c
@@ -900,1 +900,2 @@ BufferSync(int flags)
 \tint\t\t\ti;
+\tint\t\t\tskipped;
`;

test("a C patch is shown beside the model, and the verdict says what it leaves out", async ({
  lab,
  page,
}) => {
  await lab.start("stale-minimum");
  await lab.open("v2-0001-lock.patch", C_PATCH);
  await expect(page.getByRole("region", { name: "In the model" })).toContainText(
    "ReplicationSlotsComputeRequiredLSN",
  );
  await expect(page.getByRole("region", { name: "cannot see" })).toContainText("BufferSync");
  await expect(lab.source).toContainText("ReplicationSlotsComputeRequiredLSN");
  await expectAccessible(page);

  // The cursor is on the hunk's line, so the next match is the one to change.
  await lab.select("LW_SHARED", lab.source);
  await lab.paste("LW_EXCLUSIVE");
  await expect(page.getByRole("region", { name: "In the model" })).toContainText("edited");
  await lab.button("Run").click();
  await lab.expectVerdicts({ master: "violated", "master+v2-0001-lock": "violated" });
  await expect(page.getByText("The model cannot see 1 hunk of the C patch.")).toBeVisible();
});
