import { defineStore } from "pinia";
import { computed, shallowRef } from "vue";
import type { Catalogue, LibraryEntry } from "../../../engine/client";
import { engines } from "../engines/engines";

/** What ships with the lab. */
export const useLibrary = defineStore("library", () => {
  const entries = shallowRef<LibraryEntry[]>([]);
  const catalogue = shallowRef<Catalogue>({ bases: [], changes: [], patches: [] });
  const loading = shallowRef(true);
  const patches = computed(() => catalogue.value.patches);

  async function load(): Promise<void> {
    try {
      entries.value = await engines.language.request("library", {});
      catalogue.value = await engines.language.request("catalogue", {});
      // This loads what completion needs, ahead of the first key.
      engines.language.request("templates", {}).catch(() => undefined);
    } finally {
      loading.value = false;
    }
  }

  function find(name: string): LibraryEntry | undefined {
    return entries.value.find((entry) => entry.name === name);
  }

  return { entries, catalogue, patches, loading, load, find };
});
