<script setup lang="ts">
import { computed } from "vue";
import { explainCause } from "../../../../engine/view";
import LinkedText from "../shared/linked-text.vue";
import { useViewState } from "../shared/view-state";

const { column, step } = defineProps<{ column: number; step: number }>();
const state = useViewState();

const run = computed(() => state.runs.value[column]);
const cause = computed(() => explainCause(run.value));
</script>

<template>
  <div v-if="cause" class="stack">
    <ol class="plain-list" aria-label="Steps of the cause">
      <li v-for="(link, index) in cause.links" :key="index">
        <button
          :aria-current="link.step === step ? 'step' : undefined"
          @click="state.jumpTo(column, link.step)"
        >
          <span class="cause-marker" :class="link.role">{{ index + 1 }}</span>
          <span class="text">{{ link.text.replace(" -> ", " → ") }}</span>
          <span class="muted step-link">{{ link.step + 1 }}</span>
        </button>
      </li>
    </ol>
    <template v-if="cause.window">
      <h4 class="section-title">The window</h4>
      <p><LinkedText :text="cause.window.text" :column="column" /></p>
    </template>
    <template v-if="cause.conditions.length > 0">
      <h4 class="section-title">What must coincide</h4>
      <ul class="conditions">
        <li v-for="condition in cause.conditions" :key="condition">
          <LinkedText :text="condition" :column="column" />
        </li>
      </ul>
    </template>
    <p class="muted">Inferred from this trace's reads and writes.</p>
  </div>
  <p v-else class="muted">
    {{
      run.violations.length > 0
        ? "No read or write in this trace explains the violation."
        : "Nothing goes wrong in this schedule."
    }}
  </p>
</template>

<style scoped>
ol {
  gap: 0;
  margin: 0 -4px;
}

h4 {
  margin-top: var(--space-1);
}

ol button {
  display: flex;
  align-items: start;
  gap: 6px;
  width: 100%;
  padding: 2px var(--space-1);
  border: 0;
  border-radius: var(--radius);
  background: none;
  text-align: left;
  cursor: pointer;
}

ol button:hover {
  background: var(--bg-hover);
}

ol button[aria-current] {
  background: var(--bg-selected);
}

.cause-marker {
  margin-top: 1px;
}

.text {
  flex: 1;
}

.conditions {
  margin: 0;
  padding-left: var(--space-4);
}
</style>
