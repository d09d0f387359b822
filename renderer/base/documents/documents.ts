import { defineStore } from "pinia";
import { computed, ref } from "vue";
import { documentSchema, isUnsaved, type LabDocument, type NewDocument } from "./document";

type Opened<New extends NewDocument> = Extract<LabDocument, { kind: New["kind"] }>;

/** The open tabs. */
export const useDocuments = defineStore("documents", () => {
  const all = ref<LabDocument[]>([]);
  const activeId = ref<string | null>(null);
  const restored = ref(false);
  const active = computed(() => all.value.find(({ id }) => id === activeId.value) ?? null);
  const unsaved = computed(() => all.value.filter(isUnsaved));
  const closeListeners: ((id: string) => void)[] = [];

  function open<New extends NewDocument>(fields: New): Opened<New> {
    const document = documentSchema.parse(fields);
    const replaced = all.value.find((other) => other.preview && !isUnsaved(other));
    const neighbour = document.preview && replaced ? replaced : active.value;
    all.value.splice(neighbour ? all.value.indexOf(neighbour) + 1 : all.value.length, 0, document);
    activeId.value = document.id;
    if (document.preview && replaced) remove(replaced.id);
    return active.value as Opened<New>;
  }

  /** Shows the first tab that matches, if there is one. */
  function show(matches: (document: LabDocument) => boolean): LabDocument | undefined {
    const found = all.value.find(matches);
    if (found) activeId.value = found.id;
    return found;
  }

  /** Closes the tab without asking. */
  function remove(id: string): void {
    const index = all.value.findIndex((document) => document.id === id);
    if (index < 0) return;
    all.value.splice(index, 1);
    if (activeId.value === id) activeId.value = all.value[Math.max(0, index - 1)]?.id ?? null;
    for (const listener of closeListeners) listener(id);
  }

  function move(id: string, index: number): void {
    const from = all.value.findIndex((document) => document.id === id);
    if (from >= 0) all.value.splice(index, 0, ...all.value.splice(from, 1));
  }

  function cycle(by: 1 | -1): void {
    const index = all.value.findIndex(({ id }) => id === activeId.value);
    activeId.value = all.value.at((index + by) % all.value.length)?.id ?? null;
  }

  function unusedName(stem: string, extension: string): string {
    for (let number = 1; ; number++) {
      const name = `${stem}${number === 1 ? "" : `-${number}`}${extension}`;
      if (!all.value.some((document) => document.name === name)) return name;
    }
  }

  /** Lets other stores drop what they keep for a tab. */
  function onClose(listener: (id: string) => void): void {
    closeListeners.push(listener);
  }

  return {
    ...{ all, activeId, active, unsaved, restored },
    ...{ open, show, remove, move, cycle, unusedName, onClose },
  };
});
