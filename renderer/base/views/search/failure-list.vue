<script setup lang="ts">
import type { RunResult } from "../../../../engine/client";
import { counted } from "../../../../engine/view";
import FailureItem from "./failure-item.vue";

defineProps<{ results: RunResult[] }>();
defineEmits<{ open: [counterexample: { build: string; text: string }] }>();

/** Only a search that decided every invariant has met every way to fail. */
function tally({ failures = [], invariants, verdict }: RunResult): string {
  const isWhole =
    verdict !== "incomplete" && invariants?.every(({ status }) => status !== "undecided");
  return `${counted(failures.length, "distinct way", "distinct ways")} to fail${isWhole ? "" : " found; there may be more"}`;
}
</script>

<template>
  <div class="view-page" tabindex="0">
    <section
      v-for="({ build, failures = [] }, column) in results"
      :key="column"
      :aria-label="`Failures on ${build}`"
    >
      <h3>
        <code>{{ build }}</code>
        <span class="muted">{{ tally(results[column]) }}</span>
      </h3>
      <ol class="plain-list">
        <FailureItem v-for="(failure, index) in failures" :key="index" :failure="failure">
          <button
            v-if="failure.counterexample"
            class="button"
            @click="$emit('open', { build, text: failure.counterexample })"
          >
            Open as a script
          </button>
        </FailureItem>
      </ol>
    </section>
  </div>
</template>

<style scoped>
h3 {
  display: flex;
  align-items: baseline;
  gap: var(--space-2);
  font-size: inherit;
}

h3 .muted {
  font-weight: 400;
}
</style>
