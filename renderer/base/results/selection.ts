import { defineStore } from "pinia";
import { shallowReactive, shallowRef } from "vue";
import { useDocuments } from "../documents/documents";
import type { ViewCommandId, ViewSelection } from "../views";

/** The step that is selected in each tab's results. */
export const useSelection = defineStore("selection", () => {
  const steps = shallowReactive(new Map<string, ViewSelection | null>());
  /** Runs one of the result view's own commands, while a result is showing. */
  const runViewCommand = shallowRef<((id: ViewCommandId) => void) | null>(null);
  useDocuments().onClose((id) => steps.delete(id));
  return { steps, runViewCommand };
});
