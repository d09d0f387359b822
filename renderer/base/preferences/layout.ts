import { defineStore } from "pinia";
import { ref } from "vue";

export type DialogName = "export" | "replay" | "shortcuts";

/** What the window shows now and does not remember. */
export const useLayout = defineStore("layout", () => {
  const resultsMaximised = ref(false);
  const dialog = ref<DialogName | null>(null);
  return { resultsMaximised, dialog };
});
