import { patchName, type LabDocument } from "../documents/document";
import { ownPatchTabs } from "../builds/own-patches";
import { chooseScenario, patchTrial, scenarioOf } from "../inputs/patch-trial";
import { usePatches } from "../builds/patches";
import { useDiagnoses } from "../inputs/diagnoses";
import { useNotices } from "../ui/notices";
import { usePreferences } from "../preferences/preferences";
import { useOutcomes } from "./outcomes";
import { sameQuestions, type Mode, type Trial } from "../inputs/trial";

/** What running the document would ask now; null if there is nothing to run yet. */
export function trialOf(document: LabDocument, mode: Mode): Trial | null {
  if (document.kind === "scenario") return useDiagnoses().trialOf(document, mode);
  return document.kind === "patch" ? patchTrial(document, mode) : null;
}

/** Whether the document has changed since its results were made. */
export function isStale(document: LabDocument): boolean {
  const shown = useOutcomes().outcomes.get(document.id)?.trial;
  if (!shown) return false;
  if (document.kind === "patch" && !usePatches().isCurrent(document)) return true;
  const current = trialOf(document, shown.mode);
  return !current || !sameQuestions(shown, current);
}

/** A verdict must never come from an older text of a patch than the one in its tab. */
export async function writeUsedPatches(builds: string[]): Promise<void> {
  const names = builds.flatMap((build) => build.split(/[+~]/));
  for (const tab of ownPatchTabs())
    if (names.includes(patchName(tab))) await usePatches().writeText(tab);
}

/** Like `trialOf`, once every text is up to date and a patch has a scenario to be tried on. */
export async function prepareTrial(document: LabDocument, mode: Mode): Promise<Trial | null> {
  if (document.kind === "scenario") await useDiagnoses().refresh(document);
  if (document.kind === "patch") {
    await usePatches().writeText(document);
    if (!scenarioOf(document)) await chooseScenario(document);
  }
  await writeUsedPatches(trialOf(document, mode)?.builds ?? []);
  return trialOf(document, mode);
}

export async function startTrial(document: LabDocument, mode: Mode, reuse = false): Promise<void> {
  await useNotices().attempt(`Could not ${mode} it`, async () => {
    const trial = await prepareTrial(document, mode);
    if (!trial) return;
    if (mode === "explore") {
      document.preview = false;
      trial.all = usePreferences().allFailures;
    }
    // The builds beneath a patch stay as they are from one edit to the next.
    await useOutcomes().start(document.id, trial, reuse || document.kind === "patch");
  });
}
