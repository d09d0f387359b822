import { usePreferredDark } from "@vueuse/core";
import { defineStore } from "pinia";
import { computed, reactive, toRefs, watch } from "vue";
import { z } from "zod";
import { parseStored, settings } from "./settings";

const KEY = "preferences.v1";

const schema = z.object({
  theme: z.enum(["system", "light", "dark"]).catch("system"),
  sidebar: z.boolean().catch(true),
  sourcePane: z.boolean().catch(true),
  runAsYouType: z.boolean().catch(true),
  stepResults: z.boolean().catch(true),
  /** Null means no limit but the engine's own. */
  searchSeconds: z.number().positive().nullable().catch(null),
  allFailures: z.boolean().catch(false),
  folder: z.string().nullable().catch(null),
  /** PostgreSQL's source, for builds from C. */
  tree: z.string().nullable().catch(null),
  postgresBin: z.string().catch(""),
  expandedGroups: z.array(z.string()).catch(["folder"]),
});

export const usePreferences = defineStore("preferences", () => {
  const values = reactive(parseStored(settings.getItem(KEY), schema) ?? schema.parse({}));
  watch(values, () => settings.setItem(KEY, JSON.stringify(values)));

  const systemIsDark = usePreferredDark();
  const dark = computed(() =>
    values.theme === "system" ? systemIsDark.value : values.theme === "dark",
  );
  return { ...toRefs(values), dark };
});
