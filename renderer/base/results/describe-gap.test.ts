import { expect, test } from "vitest";
import { describeGap } from "./describe-gap";

const stopped = (more) =>
  describeGap({
    build: "master",
    kind: "stopped",
    progress: { build: "master", states: 1200, transitions: 0, seconds: 2, ...more },
  });

test("a search that is stopped claims nothing about the schedules that it did not see", () => {
  expect(stopped({ phase: "searching" })).toMatch(/^Incomplete.*1,200 states.*not searched/);
});

test("a search that is stopped keeps the violation that it had met", () => {
  const found = {
    invariant: "wal-retained",
    where: "checkpointer in RemoveOldXlogFiles",
    schedules: [],
  };
  expect(stopped({ phase: "shortening", found })).toMatch(
    /^Violated.*RemoveOldXlogFiles breaks wal-retained/,
  );
});
