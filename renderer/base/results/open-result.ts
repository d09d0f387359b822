import type { SourceFile } from "../../../engine/client";
import { ownPatches } from "../builds/own-patches";
import type { Trial } from "../inputs/trial";
import { startTrial } from "./trials";
import { openScenarioText } from "../documents/open-text";

/** The patches that a new tab could not find by itself. The others go on following their tabs. */
export function carriedPatches({ patchFiles }: Pick<Trial, "patchFiles">): SourceFile[] {
  const own = ownPatches();
  return patchFiles.filter(
    ({ name, text }) => !own.some((patch) => patch.name === name && patch.text === text),
  );
}

/** Opens a scenario that the lab wrote, such as a counterexample, and starts it. */
export function openResult(name: string, text: string, trial: Omit<Trial, "scenario">): void {
  const opened = openScenarioText(name, text, true);
  Object.assign(opened, { builds: trial.builds, embeddedPatches: carriedPatches(trial) });
  void startTrial(opened, trial.mode);
}
