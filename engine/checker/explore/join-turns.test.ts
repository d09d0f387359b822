import fc from "fast-check";
import { expect, test } from "vitest";
import { compileProgram } from "../compiler/compile";
import { record } from "../run/run";
import { joinTurns } from "./join-turns";
import { RandomWalker } from "./random-walk";
import { Space } from "./space";
import { toyRace, toyRaces } from "./testing";

const RUNS = Number(process.env.SLOTLAB_PROPERTY_RUNS ?? 1);

test("a schedule with joined turns is no longer, and its trace has the same breach", () => {
  let shortened = 0;
  fc.assert(
    fc.property(toyRaces, (race) => {
      const { build, program } = toyRace({ ...race, checked: false });
      const space = new Space(compileProgram(build, program, "search"), program, null, true);
      if (!space.startsRacing) return;
      const walker = new RandomWalker(space, RUNS);
      const found = Array.from({ length: 10 }, () => walker.walk(200))
        .flat()
        .at(-1);
      if (!found) return;
      const wanted = ({ invariant }) => invariant === found.invariant;
      const { schedules } = joinTurns(space, found, wanted, () => true);
      const saved = found.schedules.flat().length - schedules.flat().length;
      expect(saved).toBeGreaterThanOrEqual(0);
      shortened += Math.sign(saved);
      const { recorder } = record(compileProgram(build, program, "trace"), program, { schedules });
      expect(recorder.violations.some(wanted)).toBe(true);
    }),
    { seed: RUNS, numRuns: 120 * RUNS },
  );
  expect(shortened).toBeGreaterThan(10);
});
