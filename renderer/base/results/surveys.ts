import { defineStore } from "pinia";
import { shallowReactive } from "vue";
import { EngineStopped } from "../../../engine/client";
import type { SurveyDocument } from "../documents/document";
import { useDocuments } from "../documents/documents";
import { inputsOf, keepInputs, settledInputsOf } from "../inputs/current";
import { differences, type Inputs } from "../inputs/task";
import { messageOf } from "../ui/format";

/** To be passed on with the survey's request. */
export interface SurveyOptions {
  stop: AbortSignal;
  onQueued(queued: boolean): void;
}

/** The searches over many builds or races that are under way. They go on while other tabs are shown. */
export const useSurveys = defineStore("surveys", () => {
  const running = shallowReactive(new Map<string, AbortController>());
  const queued = shallowReactive(new Set<AbortController>());
  const failures = shallowReactive(new Map<string, { message: string; inputs: Inputs }>());

  function stop(id: string): void {
    running.get(id)?.abort();
    running.delete(id);
  }

  /** The tab that this one waits for, if it does. */
  function aheadOf(id: string): string | undefined {
    if (!queued.has(running.get(id)!)) return;
    return [...running].find(([, control]) => !queued.has(control))?.[0];
  }

  /** Like a result, a failure belongs to its inputs. */
  function failureOf(document: SurveyDocument): string | undefined {
    const failure = failures.get(document.id);
    if (failure && differences(failure.inputs, inputsOf(document)).length === 0)
      return failure.message;
  }

  /** `survey` writes its progress and its result into the document. */
  async function start(
    document: SurveyDocument,
    survey: (inputs: Inputs, options: SurveyOptions) => Promise<void>,
  ): Promise<void> {
    const { id } = document;
    const control = new AbortController();
    stop(id);
    running.set(id, control);
    failures.delete(id);
    try {
      const inputs = await settledInputsOf(document);
      if (control.signal.aborted) return;
      Object.assign(document, { result: null, progress: null });
      keepInputs(document, inputs);
      await survey(inputs, {
        stop: control.signal,
        onQueued: (waits) => void (waits ? queued.add(control) : queued.delete(control)),
      });
    } catch (error) {
      if (!(error instanceof EngineStopped))
        failures.set(id, { message: messageOf(error), inputs: inputsOf(document) });
    }
    if (running.get(id) === control) running.delete(id);
  }

  useDocuments().onClose((id) => {
    stop(id);
    failures.delete(id);
  });

  return { running, failureOf, aheadOf, start, stop };
});
