import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { Lab } from "../renderer/testing/lab";
import { reviewFromC } from "../renderer/testing/review-from-c";
import { expect, test } from "./testing";

test("a C patch is reviewed on a chosen checkout, which is remembered with its branches", async ({
  desktop,
}) => {
  const tree = join(desktop.home, "postgres");
  await reviewFromC(tree, async () => {
    const git = (...args: string[]) =>
      execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.org", ...args], {
        cwd: tree,
      });
    git("init", "--initial-branch=my-work");
    git("add", ".");
    git("commit", "--no-gpg-sign", "-m", "The only commit");
    const lab = new Lab(await desktop.launch());
    await lab.button("Review a patch").click();
    await desktop.choose(tree);
    await lab.button("Choose the folder…").click();
    return lab;
  });

  await desktop.kill();
  const lab = new Lab(await desktop.launch());
  await expect(lab.outdated).toBeVisible();
  await lab.button("Review a patch").click();
  await lab.button("A branch, commit or build…").click();
  await expect(
    lab.dialog.getByRole("option", { name: /tree@my-work.*The only commit/ }),
  ).toBeVisible();
  await lab.pick("tree");
  await expect(lab.results).toContainText("tree@HEAD");
  await expect(lab.patch).toContainText("Saved in an editor.");
});
