import { expect, test } from "vitest";
import { nearestName } from "./diagnostics";

test.each([
  ["kil", "kill"],
  ["Repl", "ReplicationSlotSave"],
  ["ReplicationSlotDrp", "ReplicationSlotDrop"],
])("for %s the suggestion is %s", (typed, suggestion) => {
  expect(nearestName(typed, ["ReplicationSlotSave", "ReplicationSlotDrop", "kill"])).toBe(
    suggestion,
  );
});
