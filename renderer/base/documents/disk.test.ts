import { expect, test } from "vitest";
import { keepOwnText, noticeDiskText } from "./disk";
import { documentSchema, isUnsaved } from "./document";
import { kindOfFile } from "../../shell/files/file-kind";

const opened = (text) =>
  documentSchema.parse({
    id: "1",
    kind: "scenario",
    name: "a.yaml",
    path: "/a.yaml",
    savedText: "old",
    text,
  });

test("a tab without changes follows its file", () => {
  const document = opened("old");
  noticeDiskText(document, "new");
  expect([document.text, document.conflict, isUnsaved(document)]).toEqual(["new", null, false]);
});

test("unsaved text is never replaced, and stays unsaved if the user keeps it", () => {
  const document = opened("mine");
  noticeDiskText(document, "theirs");
  expect([document.text, document.conflict]).toEqual(["mine", { text: "theirs" }]);
  keepOwnText(document);
  expect([document.text, document.conflict, isUnsaved(document)]).toEqual(["mine", null, true]);
});

test("the text of a removed file counts as unsaved until the file is back", () => {
  const document = opened("old");
  noticeDiskText(document, null);
  expect([document.text, isUnsaved(document)]).toEqual(["old", true]);
  noticeDiskText(document, "old");
  expect(isUnsaved(document)).toBe(false);
});

test.each([
  ["a.yml", '{"title": "x"}', "scenario"],
  ["fix.slotpatch.txt", "", "patch"],
  ["v2-0001.patch", "", "c-patch"],
  ["nocfbot.txt", "Hi\n--- a/x.c\r\n+++ b/x.c\r\n@@ -1 +1 @@", "c-patch"],
  ["trace.txt", ' { "format": 1 }', "trace"],
  ["race.txt", "title: x", "scenario"],
])("%s is recognised", (name, text, kind) => {
  expect(kindOfFile({ name, text })).toBe(kind);
});
