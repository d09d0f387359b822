import { expect, it } from "vitest";
import { assets } from "../../service/testing";
import { judge } from "./testing";

it.each([10, 100])("invalidator-waits adds a lock acquisition for each of %d slots", async (n) => {
  const { text } = assets.scenarios.find(({ name }) => name.endsWith(`lock-cost-${n}-slots.yaml`));
  const locks = async (build) => (await judge(text, build)).costs["lock acquisitions"];
  const before = await locks("master+persist-invalidation");
  expect(await locks("master+persist-invalidation+invalidator-waits")).toBe(before + n);
});
