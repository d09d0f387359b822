import { computed, watch, type ComputedRef } from "vue";
import { EngineStopped } from "../../../engine/client";
import type { ScenarioDocument } from "../../base/documents/document";
import { useOutcomes } from "../../base/results/outcomes";
import { sameQuestions } from "../../base/inputs/trial";
import { writeUsedPatches } from "../../base/results/trials";
import { useNotices } from "../../base/ui/notices";
import { usePreferences } from "../../base/preferences/preferences";
import { useDiagnoses } from "../../base/inputs/diagnoses";

const TYPING_PAUSE_MS = 150;

/** Checks the scenario as it is typed, and runs it again unless that takes a search. */
export function useLiveCheck(document: ScenarioDocument): { live: ComputedRef<boolean> } {
  const diagnoses = useDiagnoses();
  const outcomes = useOutcomes();
  const preferences = usePreferences();

  const checked = computed(() => diagnoses.checked.get(document.id));
  const shown = computed(
    () => (outcomes.jobs.get(document.id) ?? outcomes.outcomes.get(document.id))?.trial,
  );
  const needsNoSearch = computed(() =>
    shown.value ? shown.value.mode === "run" : checked.value?.summary?.races === false,
  );
  const live = computed(() => preferences.runAsYouType && needsNoSearch.value);

  function runIfDue(): void {
    const isClean = checked.value?.text === document.text && checked.value.diagnostics.length === 0;
    if (!isClean || !needsNoSearch.value) return;
    const trial = diagnoses.trialOf(document, "run");
    if (!shown.value || (live.value && !sameQuestions(shown.value, trial)))
      void outcomes.start(document.id, trial, true);
  }

  async function check(skip: AbortSignal): Promise<void> {
    try {
      await diagnoses.refresh(document, skip);
      await writeUsedPatches(diagnoses.buildsOf(document));
      if (!skip.aborted) runIfDue();
    } catch (error) {
      if (!(error instanceof EngineStopped))
        useNotices().fail("Could not check the scenario", error);
    }
  }

  diagnoses.adoptLibrarySummary(document);
  if (document.builds === null && !shown.value && document.library !== null) runIfDue();

  watch(
    [
      () => JSON.stringify(diagnoses.inputOf(document)),
      () => document.builds,
      () => preferences.runAsYouType,
    ],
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

  return { live };
}
