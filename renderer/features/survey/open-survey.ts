import { isAuthored, type LabDocument } from "../../base/documents/document";
import { useDocuments } from "../../base/documents/documents";
import { prepareTrial, trialOf } from "../../base/results/trials";
import { useSurveys } from "./surveys";

/** Judges the tab's scenario on every release: as released, and with each patch that the tab compares. */
export async function openMatrix(document: LabDocument): Promise<void> {
  const trial = await prepareTrial(document, "run");
  if (!trial) return;
  document.preview = false;
  const matrix = useDocuments().open({
    kind: "matrix",
    ...trial.scenario,
    builds: trial.builds.filter((build) => /[+~]/.test(build)),
    embeddedPatches: trial.patchFiles,
  });
  await useSurveys().start(matrix);
}

/** Offers a hunt on the last of the active tab's builds, which is usually the patch under review. */
export function openHunt(): void {
  const documents = useDocuments();
  const trial = isAuthored(documents.active) ? trialOf(documents.active!, "run") : null;
  documents.open({
    kind: "hunt",
    name: "hunt",
    build: trial?.builds.at(-1) ?? "master",
    embeddedPatches: trial?.patchFiles,
  });
}
