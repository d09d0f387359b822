import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import {
  dropFiles,
  scenarioEditor,
  scenarioTitled,
  typeAtEnd,
} from "../renderer/base/host/testing";
import { expect, test } from "./testing";

test("a file named at launch is saved atomically, and a failed save says why", async ({
  desktop,
}) => {
  const path = desktop.put("mañana/a b.yaml", scenarioTitled("Launched"));
  const page = await desktop.launch("mañana/a b.yaml");
  await expect(page).toHaveTitle("a b.yaml - slotlab");
  const before = statSync(path).ino;
  await typeAtEnd(page, "# first");
  await expect(page).toHaveTitle("• a b.yaml - slotlab");
  await page.keyboard.press("ControlOrMeta+S");
  await expect(page).toHaveTitle("a b.yaml - slotlab");
  expect(readFileSync(path, "utf8")).toBe(`${scenarioTitled("Launched")}# first`);
  expect(statSync(path).ino).not.toBe(before);
  expect(readdirSync(dirname(path))).toEqual(["a b.yaml"]);

  await typeAtEnd(page, " second");
  rmSync(dirname(path), { recursive: true });
  await desktop.clickMenu("File", "Save");
  await expect(page.getByText("no such file or directory").first()).toBeVisible();
  await expect(page).toHaveTitle("• a b.yaml - slotlab");

  const elsewhere = join(desktop.home, "rescued.yaml");
  await desktop.choose(elsewhere);
  await desktop.clickMenu("File", "Save As");
  await expect(page).toHaveTitle("rescued.yaml - slotlab");
  expect(readFileSync(elsewhere, "utf8")).toContain("# first second");
});

test("a change on disk is followed, unless that would lose an edit", async ({ desktop }) => {
  const page = await desktop.launch(desktop.put("a.yaml", scenarioTitled("First")));
  await expect(scenarioEditor(page)).toContainText("First");
  desktop.put("a.yaml", scenarioTitled("Second"));
  await expect(scenarioEditor(page)).toContainText("Second");
  await typeAtEnd(page, "# mine");
  desktop.put("a.yaml", scenarioTitled("Third"));
  await expect(page.getByText("a.yaml changed on disk")).toBeVisible();
  await expect(scenarioEditor(page)).toContainText("# mine");
  await page.getByRole("button", { name: "Load from disk" }).click();
  await expect(scenarioEditor(page)).toContainText("Third");
});

test("files come from the dialog, a drop, a folder, a second launch and Open Recent", async ({
  desktop,
}) => {
  const page = await desktop.launch();
  const put = (name: string) => desktop.put(`${name}.yaml`, scenarioTitled(name));
  const chosen = put("chosen");
  await desktop.choose(chosen);
  await desktop.clickMenu("File", "Open File");
  await expect(page).toHaveTitle("chosen.yaml - slotlab");
  await desktop.clickMenu("File", "Close Tab");

  await dropFiles(page, [put("dropped")]);
  await expect(page).toHaveTitle("dropped.yaml - slotlab");

  await desktop.choose(dirname(put("folder/member")));
  await desktop.clickMenu("File", "Open Folder");
  await page.getByText("member.yaml").click();
  await expect(page).toHaveTitle("member.yaml - slotlab");

  put("second");
  const program = await desktop.app.evaluate(() => process.execPath);
  const args = ["--no-sandbox", ...desktop.appArguments, "second.yaml"];
  const second = spawn(program, args, { env: desktop.env, cwd: desktop.home, stdio: "ignore" });
  expect((await once(second, "exit"))[0]).toBe(0);
  await expect(page).toHaveTitle("second.yaml - slotlab");

  await desktop.clickMenu("File", "Open Recent", chosen);
  await expect(page).toHaveTitle("chosen.yaml - slotlab");
});

test("a scenario finds the patch beside it", async ({ desktop }) => {
  const patch = readFileSync("scenarios/patches/min-lsn-under-lock.slotpatch", "utf8");
  desktop.put("fixes/mine.slotpatch", patch);
  const text = `compare: [master+./fixes/mine.slotpatch]\n${scenarioTitled("Patched")}`;
  const page = await desktop.launch(desktop.put("a.yaml", text));
  await expect(page).toHaveTitle("a.yaml - slotlab");
  await expect(page.getByRole("region", { name: "Results" })).toContainText(
    /holds.*mine|mine.*holds/i,
  );
});
