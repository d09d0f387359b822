<script setup lang="ts">
import { computed } from "vue";
import type { HuntProgress, HuntResult } from "../../../engine/client";
import { counted } from "../../../engine/view";
import AlteredChecks from "../../base/views/verdict/altered-checks.vue";
import FailureItem from "../../base/views/search/failure-item.vue";
import "../../base/views/shared/views.css";

const {
  result = null,
  progress = null,
  stopped = false,
} = defineProps<{
  result?: HuntResult | null;
  /** Shown until there is a result, and after a Stop. */
  progress?: HuntProgress | null;
  stopped?: boolean;
}>();
defineEmits<{ open: [scenario: { kind: "race" | "counterexample"; text: string }] }>();

const tally = computed(() => result ?? progress);
/** Only races that were searched to their end can speak for the build. */
const headline = computed(() => {
  const { findings, decided } = tally.value!;
  if (findings.length > 0) return counted(findings.length, "distinct violation");
  return decided > 0
    ? `No violation in ${counted(decided, "race")}`
    : "No race searched to its end";
});
const figures = computed(() => {
  if (!tally.value) return "";
  const { races, unfinished, states, seconds } = tally.value;
  const cut = unfinished > 0 ? ` (${unfinished} unfinished)` : "";
  return `${counted(races, "race")}${cut} · ${counted(states, "state")} · ${seconds.toFixed(0)} s`;
});
</script>

<template>
  <div v-if="tally" class="view-page" tabindex="0" role="region" aria-label="Findings of the hunt">
    <header>
      <h3>
        {{ headline }}
        <template v-if="result"
          >on <code>{{ result.build }}</code></template
        >
        <template v-else-if="!stopped">so far</template>
      </h3>
      <p class="muted">{{ figures }}</p>
    </header>
    <AlteredChecks v-if="result" :build="result.buildInfo" />
    <p v-if="result">{{ result.scope.join(" ") }}</p>
    <p v-else-if="progress && stopped">
      It had come to race {{ progress.index }} of {{ progress.ofSize }} of size {{ progress.size }}.
    </p>
    <p v-else-if="progress" class="progress">
      <progress :value="progress.index" :max="progress.ofSize" aria-label="Races of this size" />
      <span class="truncate">
        Race {{ progress.index }} of {{ progress.ofSize }} of size {{ progress.size }}:
        <span class="muted">{{ progress.title }}</span>
      </span>
    </p>
    <ol class="plain-list" aria-label="Findings">
      <FailureItem
        v-for="(finding, index) in tally.findings"
        :key="index"
        :failure="finding"
        :title="finding.title"
        :cause="finding.cause"
        :also-in="finding.alsoIn"
      >
        <button
          class="button"
          @click="$emit('open', { kind: 'counterexample', text: finding.counterexample })"
        >
          Open as a script
        </button>
        <button class="button" @click="$emit('open', { kind: 'race', text: finding.race })">
          Open the race
        </button>
      </FailureItem>
    </ol>
  </div>
</template>

<style scoped>
header {
  display: flex;
  flex-wrap: wrap;
  align-items: baseline;
  gap: var(--space-3);
}

ol {
  max-width: 1100px;
}
</style>
