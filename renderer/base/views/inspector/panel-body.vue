<script setup lang="ts">
import { computed } from "vue";
import { explainCause } from "../../../../engine/view";
import { useViewState } from "../shared/view-state";
import type { Panel } from "./panels";

const { panel, every } = defineProps<{
  panel: Panel;
  /** One for each build, and not only for the selected one. */
  every: boolean;
}>();
const state = useViewState();

const columns = computed(() => {
  const runs = state.runs.value;
  if (every) return [...runs.keys()];
  const selected = state.cursor.value.column;
  if (panel.title !== "Cause") return [selected];
  return [[selected, ...runs.keys()].find((column) => explainCause(runs[column])) ?? selected];
});
</script>

<template>
  <div
    v-for="(column, index) in columns"
    :key="index"
    class="body"
    role="group"
    :aria-label="`${panel.title} on ${state.runs.value[column].build}`"
  >
    <p v-if="state.runs.value.length > 1" class="build mono truncate">
      {{ state.runs.value[column].build }}
    </p>
    <component
      :is="panel.component"
      :column="column"
      :step="(panel.picture ? state.steps : state.settledSteps).value[column]"
    />
  </div>
</template>

<style scoped>
.body {
  flex: 1;
  min-width: 0;
  padding: 6px var(--space-3);
  font-size: var(--text-sm);
  overflow-wrap: anywhere;
}

.build {
  margin: -3px 0 2px;
  color: var(--fg-muted);
  font-size: 10.5px;
}
</style>
