import { expect, test } from "vitest";
import { parse } from "yaml";
import { withCompare } from "./with-compare";

const BUILDS = ["17.10", "master+./a.slotpatch"];
const LINE = 'compare: ["17.10", master+./a.slotpatch]';

test.each([
  ["compare: [master] # mine\nsteps: []\n", `${LINE} # mine\nsteps: []\n`],
  ["compare:\n  - master\n  - '18.0'\n\n# Next.\nsteps: []", `${LINE}\n\n# Next.\nsteps: []`],
  ["compare:\nsteps: []", `${LINE}\nsteps: []`],
  ["title: T\r\nsteps: []\r\n", `title: T\r\n${LINE}\r\nsteps: []\r\n`],
  ["  title: T\n  steps: []", `  title: T\n  ${LINE}\n  steps: []`],
  ['{"steps": []}', `{${LINE}, "steps": []}`],
  ["", `${LINE}\n`],
])("only compare changes in %j", (text, expected) => {
  expect(withCompare(text, BUILDS)).toBe(expected);
  expect(parse(expected).compare).toEqual(BUILDS);
});
