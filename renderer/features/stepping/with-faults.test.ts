import { expect, test } from "vitest";
import { parse } from "yaml";
import { withFaults } from "./with-faults";

test("each race allows both faults, and keeps a larger allowance", () => {
  const text = `compare: [17.10]
steps:
  - sql: CHECKPOINT
  - race: { a: [CHECKPOINT] }
  - race: { a: [CHECKPOINT] }
    faults: { crash: 2, save: 0 }
expect: { master: holds }
`;
  const { steps, expect: expected } = parse(withFaults(text));
  expect(steps.map(({ faults }) => faults)).toEqual([
    undefined,
    { crash: 1, save: 1 },
    { crash: 2, save: 1 },
  ]);
  expect(expected).toBeUndefined();
  expect(withFaults(text)).toContain("17.10");
});

test("text that is not YAML is left for the engine to explain", () => {
  expect(withFaults("steps: [")).toBe("steps: [");
});
