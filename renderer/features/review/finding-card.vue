<script setup lang="ts">
import { Columns2 } from "@lucide/vue";
import type { ReviewFinding } from "../../../engine/client";
import { counted, withoutModelLines } from "../../../engine/view";

defineProps<{ finding: ReviewFinding; kind: "introduced" | "fixed" | "unchanged" }>();
defineEmits<{ script: []; race: []; lines: [] }>();
</script>

<template>
  <li :class="kind">
    <p>
      <strong>{{ finding.invariant }}</strong> <span class="muted">in</span> {{ finding.title }}
    </p>
    <p>
      <span class="muted"
        >{{
          {
            introduced: "With the patch",
            fixed: "Without the patch",
            unchanged: "Broken on both builds, perhaps in different ways. With the patch",
          }[kind]
        }}: </span
      >{{ withoutModelLines(finding.message) }}
    </p>
    <p v-if="finding.cause" class="muted">{{ finding.cause }}</p>
    <div class="actions">
      <button class="button" @click="$emit('script')"><Columns2 /> Open side by side</button>
      <button v-if="finding.races" class="button quiet" @click="$emit('race')">
        Explore the race
      </button>
      <button v-if="finding.lines.length" class="button quiet" @click="$emit('lines')">
        Show {{ counted(finding.lines.length, "changed line") }}
      </button>
    </div>
    <details v-if="finding.alsoIn.length">
      <summary class="muted">Also in {{ counted(finding.alsoIn.length, "other race") }}</summary>
      <p v-for="title in finding.alsoIn" :key="title">{{ title }}</p>
    </details>
  </li>
</template>

<style scoped>
li {
  display: grid;
  gap: var(--space-1);
  padding: var(--space-1) 0 var(--space-1) var(--space-3);
  box-shadow: inset 3px 0 var(--tone, var(--border-strong));
}

.introduced {
  --tone: var(--violated);
}

.fixed {
  --tone: var(--holds);
}

strong {
  color: var(--tone, inherit);
  font-weight: 600;
}

.actions {
  display: flex;
  flex-wrap: wrap;
  gap: var(--space-1);
}
</style>
