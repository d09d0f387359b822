import { expect, test } from "vitest";
import { patchOf, sourceOf, toyAssets } from "./testing";

/** The patch is made on the toy model, and applied after the model has had `edit` too. */
function afterUpgrade(patched, [from, to]) {
  const assets = toyAssets({ p: patchOf("master", patched) });
  const model = assets.model.map(({ name, text }) => ({ name, text: text.replace(from, to) }));
  return sourceOf("master+p", { ...assets, model });
}

const TAGGED = ["function Publish", "/** @landmark */\nfunction Publish"];

test("a new tag is no conflict with a changed signature", () => {
  expect(afterUpgrade([["Publish(lsn: number)", "Publish(lsn: Lsn)"]], TAGGED)).toContain(
    "/** @landmark */\nfunction Publish(lsn: Lsn)",
  );
});

test("where both sides edit a comment, it has the patch's prose and the tags of both", () => {
  const source = afterUpgrade(
    [["Publishes the minimum.", "Under the lock. @atomic"]],
    ["/** Publishes the minimum. */", "/**\n * Stores it.\n * @sql f()\n *   -> void\n */"],
  );
  expect(source).toContain(
    "/**\n * Under the lock.\n * @sql f()\n * -> void\n * @atomic\n */\nfunction Compute",
  );
});

test("a function that has gained a tag can still be removed", () => {
  expect(afterUpgrade([[/^function Publish[^}]*\}\n\n/, ""]], TAGGED)).not.toContain(
    "function Publish",
  );
});
