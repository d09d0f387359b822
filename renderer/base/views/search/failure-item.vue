<script setup lang="ts">
import type { Failure } from "../../../../engine/client";
import { counted, withoutModelLines } from "../../../../engine/view";

defineProps<{ failure: Failure; title?: string; cause?: string | null; alsoIn?: string[] }>();
</script>

<template>
  <li>
    <div class="text">
      <h4 v-if="title">{{ title }}</h4>
      <p>
        <strong>{{ failure.invariant }}</strong>: {{ withoutModelLines(failure.message) }}
      </p>
      <p v-if="cause">{{ cause }}</p>
      <p class="muted">{{ failure.where }} · {{ counted(failure.preemptions, "preemption") }}</p>
      <details v-if="alsoIn?.length">
        <summary class="muted">Also in {{ counted(alsoIn.length, "other race") }}</summary>
        <p v-for="other in alsoIn" :key="other">{{ other }}</p>
      </details>
    </div>
    <slot />
  </li>
</template>

<style scoped>
li {
  display: flex;
  align-items: center;
  gap: var(--space-2);
  padding: 6px 0;
  border-bottom: 1px solid var(--border);
}

.text {
  flex: 1;
  min-width: 0;
  overflow-wrap: anywhere;
}

h4 {
  font-size: inherit;
}

strong {
  color: var(--violated);
  font-weight: 600;
}
</style>
