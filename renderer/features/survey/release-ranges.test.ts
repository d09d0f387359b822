import { expect, test } from "vitest";
import { partialColumns, releaseRanges } from "./release-ranges";

const cell = (base, verdict = "holds", variant = "") => ({ base, build: base + variant, verdict });

test("a range ends where the verdict or the branch changes", () => {
  const cells = [
    ...["17.0", "17.1", "17.2"].map((base) => cell(base, "violated")),
    cell("17.3"),
    ...["17.4", "18.0", "18.1", "master"].map((base) => cell(base, "violated")),
  ];
  expect(releaseRanges(cells, "violated")).toBe("17.0–17.2, 17.4, 18.0–18.1 and master");
  expect(releaseRanges(cells, "incomplete")).toBe("");
});

test("an unfinished matrix has its columns, also where a release needs no variant", () => {
  const cells = [cell("17.0"), cell("18.0"), cell("17.0"), cell("18.0", "holds", "~fix")];
  expect(partialColumns(cells).map(({ variant, cells }) => [variant, cells.length])).toEqual([
    ["", 2],
    ["~fix", 2],
  ]);
});
