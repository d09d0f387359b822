import type { LabDocument } from "../../base/documents/document";
import { useDocuments } from "../../base/documents/documents";
import { raceOf } from "../../base/results/explore";
import { prepareTrial } from "../../base/results/trials";
import { withFaults } from "./with-faults";

/** Opens the tab's scenario to be scheduled by hand: on its first build, or on the tab's patch. */
export async function openStepping(document: LabDocument): Promise<void> {
  const trial = await prepareTrial(document, "run");
  if (!trial) return;
  const { text } = (await raceOf(trial.scenario)) ?? trial.scenario;
  document.preview = false;
  useDocuments().open({
    kind: "stepping",
    name: trial.scenario.name,
    text: withFaults(text),
    builds: trial.builds,
    build: trial.builds.at(document.kind === "patch" ? -1 : 0)!,
    embeddedPatches: trial.patchFiles,
  });
}
