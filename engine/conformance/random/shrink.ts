import type { ScenarioDocument } from "./draft";

/** Takes out steps, in ever smaller runs, for as long as the scenario still fails. */
export async function shrink(
  document: ScenarioDocument,
  stillFails: (candidate: ScenarioDocument) => Promise<boolean>,
): Promise<ScenarioDocument> {
  let smallest = document;
  for (let run = Math.ceil(document.steps.length / 4); run >= 1; run >>= 1) {
    // From the end, since later steps depend on earlier ones.
    for (let end = smallest.steps.length; end > 0; end -= run) {
      const steps = smallest.steps.filter((_, index) => index < end - run || index >= end);
      if (steps.length > 0 && (await stillFails({ ...smallest, steps }))) {
        smallest = { ...smallest, steps };
      }
    }
  }
  return smallest;
}
