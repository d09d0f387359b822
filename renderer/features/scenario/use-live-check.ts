import { computed, shallowRef, watch, type ComputedRef } from "vue";
import { EngineStopped } from "../../../engine/client";
import type { ScenarioDocument } from "../../base/documents/document";
import { useOutcomes } from "../../base/results/outcomes";
import { differences } from "../../base/inputs/task";
import { useNotices } from "../../base/ui/notices";
import { usePreferences } from "../../base/preferences/preferences";
import { useDiagnoses } from "../../base/inputs/diagnoses";
import { writeUsedPatches } from "../../base/inputs/current";
import { useTree } from "../../base/builds/tree";

const TYPING_PAUSE_MS = 150;

/** Checks the scenario as it is typed, and runs it again unless that takes a search. */
export function useLiveCheck(document: ScenarioDocument): { live: ComputedRef<boolean> } {
  const diagnoses = useDiagnoses();
  const outcomes = useOutcomes();
  const preferences = usePreferences();

  const checked = computed(() => diagnoses.checked.get(document.id));
  const shown = computed(
    () => (outcomes.jobs.get(document.id) ?? outcomes.outcomes.get(document.id))?.task,
  );
  const needsNoSearch = computed(() =>
    shown.value ? shown.value.mode === "run" : checked.value?.summary?.races === false,
  );
  /** An opened trace is evidence, which no run replaces until this tab is edited. */
  const keepsTrace = computed(() => {
    const outcome = outcomes.outcomes.get(document.id);
    return (
      outcome?.recorded != null &&
      outcome.task.scenario.text === document.text &&
      outcome.task.builds.join() === diagnoses.buildsOf(document).join()
    );
  });
  const live = computed(() => preferences.runAsYouType && needsNoSearch.value && !keepsTrace.value);

  const failed = shallowRef(false);

  function runIfDue(): void {
    const canRun = checked.value?.text === document.text && checked.value.diagnostics.length === 0;
    if (!canRun || !needsNoSearch.value) return;
    const task = { ...diagnoses.inputsOf(document), mode: "run" } as const;
    if (!shown.value || (live.value && differences(shown.value, task).length > 0))
      void outcomes.start(document.id, task, true);
  }

  async function check(skip: AbortSignal): Promise<void> {
    try {
      await diagnoses.refresh(document, skip);
      const builds = diagnoses.buildsOf(document);
      await Promise.all([writeUsedPatches(builds), useTree().look(builds)]);
      failed.value = false;
      if (!skip.aborted) runIfDue();
    } catch (error) {
      if (error instanceof EngineStopped) return;
      failed.value = true;
      useNotices().fail("Could not check the scenario", error);
    }
  }

  diagnoses.adoptLibrarySummary(document);
  if (document.builds === null && !shown.value && document.library !== null) runIfDue();

  watch(
    [() => JSON.stringify(diagnoses.inputsOf(document)), () => preferences.runAsYouType],
    (_input, [previous], onCleanup) => {
      const outdated = new AbortController();
      const timer = setTimeout(() => check(outdated.signal), previous ? TYPING_PAUSE_MS : 0);
      onCleanup(() => {
        clearTimeout(timer);
        outdated.abort();
      });
    },
    { immediate: true },
  );

  /** Results that are out of date need no button while a run is sure to follow. */
  const isClean = computed(() => checked.value?.diagnostics.length === 0 && !failed.value);
  return { live: computed(() => live.value && isClean.value) };
}
