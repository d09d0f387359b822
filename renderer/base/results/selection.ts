import { defineStore } from "pinia";
import { shallowReactive, shallowRef } from "vue";
import { useDocuments } from "../documents/documents";
import type { ViewCommandId, ViewMemory, ViewSelection } from "../views";

/** What each tab's results show, which outlasts a look at another tab. */
export const useSelection = defineStore("selection", () => {
  const steps = shallowReactive(new Map<string, ViewSelection | null>());
  const views = shallowReactive(new Map<string, ViewMemory>());
  /** Runs one of the result view's own commands, while a result is showing. */
  const runViewCommand = shallowRef<((id: ViewCommandId) => void) | null>(null);

  useDocuments().onClose((id) => {
    steps.delete(id);
    views.delete(id);
  });

  return { steps, views, runViewCommand };
});
