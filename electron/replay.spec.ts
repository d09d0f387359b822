import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { Lab } from "../renderer/testing/lab";
import { expect, test } from "./testing";

/** A replay of the worked example can be over between two looks at the processes. This one lasts. */
const LONG = `title: Long\nsteps:\n${"  - write_wal: 1\n  - CHECKPOINT\n".repeat(200)}`;

test("the Replay button runs the worked example on real servers, and Stop leaves none", async ({
  desktop,
}) => {
  const [bin] = (process.env.SLOTLAB_PG_BIN ?? "").split(delimiter);
  test.skip(
    !existsSync(join(bin, "postgres")),
    "Name PostgreSQL's bin directory in SLOTLAB_PG_BIN.",
  );
  // Its servers are told from any others on the machine by the folder that they run in.
  const scratch = mkdtempSync(join(tmpdir(), "replay-"));
  chmodSync(scratch, 0o1777);
  Object.assign(desktop.env, { TMPDIR: scratch });
  const servers = () =>
    execFileSync("ps", ["-ewwo", "args"], { encoding: "utf8" })
      .split("\n")
      .filter((line) => line.includes(scratch) && line.includes("postgres"));
  const workspaces = () => readdirSync(scratch).filter((name) => name.startsWith("slotlab"));

  const lab = new Lab(await desktop.launch(desktop.put("long.yaml", LONG)));
  await expect(lab.activeTab).toHaveText("long.yaml");
  await lab.button("Replay").click();
  await desktop.choose(bin);
  await lab.dialog.getByRole("button", { name: /bin directory/ }).click();
  const replay = lab.dialog.getByRole("button", { name: "Replay", exact: true });

  await replay.click();
  await expect
    .poll(() =>
      servers().some((line) => / -D /.test(line) && !/initdb|--single|--boot|--check/.test(line)),
    )
    .toBe(true);
  expect(workspaces()).not.toEqual([]);
  await lab.dialog.getByRole("button", { name: "Stop" }).click();
  await expect(lab.dialog).toContainText("Stopped.");
  await expect.poll(() => [...servers(), ...workspaces()]).toEqual([]);

  await lab.dialog.getByRole("button", { name: "Close" }).click();
  await lab.openFromLibrary("stale-minimum");
  await lab.button("Replay").click();
  await replay.click();
  await expect(lab.dialog).toContainText(/agree on all \d+ observations/, { timeout: 200_000 });
  await expect(lab.dialog).toContainText("wal_removed");
  await expect.poll(() => [...servers(), ...workspaces()]).toEqual([]);
  // While it runs, the app makes temporary files of its own there.
  await desktop.kill();
  rmSync(scratch, { recursive: true, maxRetries: 5 });
});
