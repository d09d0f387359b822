import { shallowRef, watch, type ShallowRef } from "vue";
import { EngineStopped, InputError, startOfFile, type Diagnostic } from "../../../engine/client";
import type { PatchDocument } from "../../base/documents/document";
import { useOutcomes } from "../../base/results/outcomes";
import { outdatedBy, startTask } from "../../base/results/start";
import { messageOf } from "../../base/ui/format";
import { usePreferences } from "../../base/preferences/preferences";
import { usePatches } from "../../base/builds/patches";

const TYPING_PAUSE_MS = 300;

/** Loads the patch, and compiles it as it is typed. Returns why it cannot be loaded, if it cannot. */
export function usePatchCheck(document: PatchDocument): ShallowRef<Diagnostic[] | null> {
  const patches = usePatches();
  const failure = shallowRef<Diagnostic[] | null>(null);

  function runIfDue(): void {
    const wasRun = useOutcomes().outcomes.get(document.id)?.task.mode === "run";
    const isClean = patches.checkOf(document)?.diagnostics.length === 0;
    const isIdle = useOutcomes().jobs.get(document.id)?.task.mode !== "explore";
    if (
      usePreferences().runAsYouType &&
      wasRun &&
      isClean &&
      isIdle &&
      document.text !== "" &&
      outdatedBy(document).length > 0
    )
      void startTask(document, "run");
  }

  async function check(): Promise<void> {
    try {
      await patches.load(document);
      failure.value = null;
      await patches.check(document);
      runIfDue();
    } catch (error) {
      if (error instanceof InputError) failure.value = error.diagnostics;
      else if (!(error instanceof EngineStopped))
        failure.value = [{ range: startOfFile(document.name), message: messageOf(error) }];
    }
  }

  let timer: ReturnType<typeof setTimeout> | undefined;
  watch(
    () =>
      JSON.stringify([
        document.base ?? document.text,
        document.edits,
        document.title,
        document.about,
        document.evidence,
      ]),
    (_input, previous) => {
      // The timer outlives the page: other tabs may use the patch's text.
      clearTimeout(timer);
      timer = setTimeout(check, previous === undefined ? 0 : TYPING_PAUSE_MS);
    },
    { immediate: true },
  );

  return failure;
}
