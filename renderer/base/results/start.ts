import type { SourceFile } from "../../../engine/client";
import { isDerived, type LabDocument } from "../documents/document";
import { engines } from "../engines/engines";
import { changesSince, keptInputs, settledInputsOf } from "../inputs/current";
import { chooseScenario, patchedBuild, scenarioOf } from "../inputs/patch-inputs";
import type { Inputs, Mode } from "../inputs/task";
import { usePreferences } from "../preferences/preferences";
import { useNotices } from "../ui/notices";
import { useOutcomes } from "./outcomes";

/** Why the results in a tab are out of date; nothing if they are current, or if it has none. */
export function outdatedBy(document: LabDocument): string[] {
  const hasNone = "result" in document && !document.result && !document.progress;
  const then = isDerived(document)
    ? keptInputs(document)
    : useOutcomes().outcomes.get(document.id)?.task;
  return then && !hasNone ? changesSince(document, then) : [];
}

/** False also for a text that cannot be read, which whatever runs it will explain. */
export async function isScript(scenario: SourceFile): Promise<boolean> {
  const { summary } = await engines.model.request("diagnose", { scenario });
  return summary?.races === false;
}

/** Asks for a scenario first, if a patch has none to be tried on. */
export async function prepareInputs(document: LabDocument): Promise<Inputs | null> {
  if (document.kind === "patch" && !scenarioOf(document)) await chooseScenario(document);
  return settledInputsOf(document);
}

export async function startTask(document: LabDocument, wanted: Mode, reuse = false): Promise<void> {
  await useNotices().attempt(`Could not ${wanted} it`, async () => {
    const inputs = await prepareInputs(document);
    if (!inputs) return;
    // A script has one schedule, and its verdict must not pass for that of a search.
    const mode = wanted === "explore" && (await isScript(inputs.scenario)) ? "run" : wanted;
    if (mode === "explore") document.preview = false;
    const task = {
      ...inputs,
      mode,
      first: document.kind === "patch" ? patchedBuild(document) : undefined,
      all: mode === "explore" ? usePreferences().allFailures : undefined,
    };
    // The builds beneath a patch stay as they are from one edit to the next.
    await useOutcomes().start(document.id, task, reuse || document.kind === "patch");
  });
}

/** Runs or explores, as the tab did last. */
export function repeatTask(document: LabDocument): Promise<void> {
  const last = useOutcomes().outcomes.get(document.id);
  return startTask(document, last?.task.mode ?? "explore", outdatedBy(document).length > 0);
}
