<script setup lang="ts">
import { computed } from "vue";
import { causeTitle, explainCause } from "../../../../engine/view";
import LinkedText from "./linked-text.vue";
import { useViewState } from "./view-state";

const { brief } = defineProps<{
  /** Leaves the cause to the story and the Cause panel, where the steps need the room. */
  brief?: boolean;
}>();
const state = useViewState();

/** The selected build's cause, or failing that the first build's that has one. */
const told = computed(() => {
  if (brief) return undefined;
  const causes = state.runs.value.map((run, column) => ({ column, cause: explainCause(run) }));
  return [causes[state.cursor.value.column], ...causes].find(({ cause }) => cause);
});
const divergence = computed(() => {
  const found = state.comparison.value.differences.map(({ behaviour }) => behaviour);
  return found[state.cursor.value.column - 1] ?? found.find(Boolean);
});
</script>

<template>
  <div v-if="told || state.runs.value.length > 1" class="cause-summary">
    <p v-if="told?.cause" class="cause" data-testid="cause-summary">
      <strong>{{
        causeTitle(told.cause) +
        (state.runs.value.length > 1 ? ` on ${state.runs.value[told.column].build}` : "")
      }}</strong>
      <LinkedText :text="told.cause.summary" :column="told.column" />
    </p>
    <p v-if="!state.comparable.value" class="muted" data-testid="divergence">
      Each build follows a schedule of its own here, so what differs is not the effect of a patch.
    </p>
    <p v-else-if="divergence" data-testid="divergence">
      <button class="link" @click="state.showDivergence(divergence.column - 1)">
        First divergence
      </button>
      {{ divergence.text }}
    </p>
    <p v-else-if="state.runs.value.length > 1" class="muted" data-testid="divergence">
      In this schedule the builds change the same values in the same order.
    </p>
  </div>
</template>

<style scoped>
.cause-summary {
  display: grid;
  flex: none;
  grid-template-columns: minmax(0, 1fr);
  gap: 2px;
  padding: 5px var(--space-3);

  font-size: var(--text-sm);
  line-height: 16px;
  overflow-wrap: anywhere;
}

strong,
p > .link {
  margin-right: 6px;
  font-weight: 600;
}

strong {
  color: var(--warning);
}
</style>
