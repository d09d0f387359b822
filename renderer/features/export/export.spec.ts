import { expect, expectAccessible, test } from "../../testing/fixtures";

const VERDICTS = { master: "violated", "master+min-lsn-under-lock": "holds" };

test("each format is previewed and saved, and a trace reopens", async ({ lab, page }) => {
  await lab.start(null);
  await lab.expectVerdicts(VERDICTS);
  await lab.button("Export").click();
  await expect(lab.dialog).toContainText("Subject:");
  await expectAccessible(page);
  await lab.dialog.getByRole("tab", { name: "HTML report" }).click();
  await expect(page.frameLocator("iframe").locator("h1")).toContainText("stale minimum");
  await lab.dialog.getByRole("tab", { name: "SVG picture" }).click();
  await lab.dialog.getByLabel("View", { exact: true }).selectOption("Lock graph");
  await expect(lab.dialog.getByRole("img", { name: /^Preview/ })).not.toHaveJSProperty(
    "naturalWidth",
    0,
  );
  await lab.dialog.getByRole("button", { name: "Close" }).click();

  const mail = await lab.export("Mail");
  expect(mail.name).toMatch(/^nocfbot-.*\.txt$/);
  expect(mail.text).toContain("invalidating obsolete replication slot");
  expect(JSON.parse((await lab.export("Perfetto trace")).text).traceEvents).not.toEqual([]);
  expect((await lab.export("TAP test")).text).toContain("done_testing");

  const trace = await lab.export("JSON trace");
  await lab.open(trace.name, trace.text);
  await expect(lab.results).toContainText("A recorded trace");
  await lab.expectVerdicts(VERDICTS);
});

test("a browser says how to replay", async ({ lab }) => {
  await lab.start(null);
  await lab.button("Replay").click();
  await expect(lab.dialog).toContainText("slotlab replay stale-minimum --pg-bin DIR");
});
