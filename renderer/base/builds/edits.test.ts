import { expect, test } from "vitest";
import { changedLines, editsBetween, rebase } from "./edits";

const file = (text, name = "slot.ts") => ({ name, text: text.replaceAll(" ", "\n") });
const edits = editsBetween([file("a b c d e")], [file("a B c d e")]);

test("only files that differ are edits, new and removed ones included", () => {
  const base = [file("x", "same.ts"), file("y", "gone.ts")];
  expect(editsBetween(base, [file("x", "same.ts"), file("z", "new.ts")])).toEqual({
    "gone.ts": { original: "y", text: "" },
    "new.ts": { original: "", text: "z" },
  });
});

test("an edit follows its base without undoing what changed there", () => {
  expect(rebase(edits, [file("a b c d E")])["slot.ts"].text).toBe("a\nB\nc\nd\nE");
});

test("a conflict keeps both sides", () => {
  expect(rebase(edits, [file("a X c d e")])["slot.ts"].text).toMatch(
    /<<<<<<<.*\nB\n=======\nX\n>>>>>>>/,
  );
});

test("changed lines are counted in the new text", () => {
  expect(changedLines({ original: "a\nb\nc\nd\n", text: "a\nX\nY\nc\n" })).toEqual([
    [2, 3],
    [5, 5],
  ]);
});
