import { withoutStepNumbers } from "../trace/words";
import { InputError } from "../../core/diagnostics";
import type { Finding } from "../../checker/explore/space";
import { scriptWithHolds } from "../counterexample/script";
import { writeCounterexample } from "../counterexample/counterexample";
import { explainCause } from "../cause/cause";
import { titleOf, type Candidate } from "./compose";
import { SharedModels } from "./shared-models";
import { shrink } from "./shrink";
import { breachKey, prepareCandidate, Trial, type Ground, type Sighting } from "./trial";
import type { HuntFinding } from "./types";

/** The same failure as `known` in a race, if that has it. */
function sightAgain(trial: Trial, known: Sighting, maxStates: number): Sighting | null {
  const same = (finding: Finding): boolean => breachKey(finding) === breachKey(known);
  // Stopping at the first failure is quicker, and it is usually the one that is wanted.
  const { findings } = trial.search(maxStates, false);
  if (findings.length === 0) return null;
  const finding = findings.find(same) ?? trial.search(maxStates, true).findings.find(same);
  const sighting = finding && trial.sight(finding);
  return sighting?.signature === known.signature ? sighting : null;
}

async function scriptOf(sighting: Sighting, ground: Ground): Promise<string> {
  const { scenario, build, program } = sighting.prepared;
  const withHolds = await scriptWithHolds(scenario, build, sighting.run);
  if (withHolds !== null) return withHolds;
  // A schedule counts steps, so it must come from the model that this scenario gets by itself.
  const alone = new Trial(sighting.prepared, { ...ground, models: new SharedModels(build) });
  const exact = sightAgain(alone, sighting, ground.maxStates);
  return exact ? writeCounterexample(scenario, program, exact.moves) : scenario.text;
}

/** Shrinks a race that was seen to fail within `maxStates`, and writes it up. */
export async function minimise(
  start: Candidate,
  first: Sighting,
  maxStates: number,
  ground: Ground,
): Promise<{ finding: HuntFinding; candidate: Candidate }> {
  let smallest = first;
  const tried = new Set<string>();
  const candidate = await shrink(start, async (smaller) => {
    const key = JSON.stringify(smaller);
    if (ground.secondsLeft() <= 0 || tried.has(key)) return false;
    tried.add(key);
    try {
      const trial = new Trial(await prepareCandidate(smaller, ground.build), ground);
      const found = sightAgain(trial, first, maxStates);
      // A step less is not worth a preemption more, which is a hold more in the recipe.
      if (!found || found.preemptions > smallest.preemptions) return false;
      smallest = found;
      return true;
    } catch (error) {
      // A cut can leave a step that refers to nothing, such as an ack without its connect.
      if (error instanceof InputError) return false;
      throw error;
    }
  });
  const { invariant, where, preemptions, prepared, run } = smallest;
  const cause = explainCause(run);
  const finding = {
    invariant,
    message: run.violations[0].message,
    where,
    preemptions,
    cause: cause && withoutStepNumbers(cause.summary),
    title: titleOf(candidate),
    size: candidate.lanes.length,
    race: prepared.scenario.text,
    counterexample: await scriptOf(smallest, ground),
    alsoIn: [],
  };
  return { finding, candidate };
}
