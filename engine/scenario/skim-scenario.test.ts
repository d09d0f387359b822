import { expect, test } from "vitest";
import { summarize } from "./read-scenario";
import { parseScenario } from ".";
import { skimScenario } from "./skim-scenario";
import { RACE, SCRIPT } from "../service/testing";

test.each([RACE, SCRIPT, `${RACE}expect: { 17.10: holds, 18.0: [check, wal-retained] }\n`])(
  "skimming agrees with reading (%#)",
  async (text) =>
    expect(skimScenario(text)).toEqual(summarize(await parseScenario(text, "a.yaml"))),
);

test.each([
  "title: Flow\nsteps: [race: { a: [CHECKPOINT] }]\n",
  "title: Inside\nsteps:\n  - { race: { a: [CHECKPOINT] } }\n",
  "title: Pinned\nsteps:\n  - schedule: []\n  - race: { a: [CHECKPOINT] }\n",
  "title: [\nsteps:\n  - CHECKPOINT\n",
])("it leaves %j to the reader", (text) => expect(skimScenario(text)).toBeNull());
