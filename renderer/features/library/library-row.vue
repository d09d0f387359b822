<script setup lang="ts">
import { Check, File, FileDiff, ListOrdered, Shuffle, X } from "@lucide/vue";
import { computed } from "vue";
import { buildLabels } from "../../../engine/view";
import type { Row } from "./groups";

const { row } = defineProps<{ row: Row }>();

const icon = computed(() => {
  if (row.kind === "scenario") return row.races ? Shuffle : ListOrdered;
  return row.kind === "patch" || /\.(slotpatch|patch|diff)$/.test(row.name) ? FileDiff : File;
});

const labels = computed(() => buildLabels(row.verdicts.map(({ build }) => build)));

/** Two, and a third if the line has room for it. */
const shown = computed(() => (labels.value.slice(0, 3).join("").length > 22 ? 2 : 3));

function describe({ build, broken }: Row["verdicts"][number]): string {
  const holds = row.races ? "holds in every schedule" : "holds in this schedule";
  const fails = broken.includes("violated") ? "violated" : `breaks ${broken.join(", ")}`;
  return `${build}: ${broken.length > 0 ? fails : holds}`;
}
</script>

<template>
  <component :is="icon" class="muted kind" />
  <div class="fill">
    <div class="title" :title="row.about">{{ row.title }}</div>
    <div v-if="row.kind === 'patch'" class="truncate muted small">{{ row.about }}</div>
    <div v-if="row.verdicts.length" class="verdicts muted small">
      <span
        v-for="(verdict, index) in row.verdicts.slice(0, shown)"
        :key="verdict.build"
        class="verdict"
        role="img"
        :aria-label="describe(verdict)"
        :title="describe(verdict)"
      >
        <X v-if="verdict.broken.length" class="violated" />
        <Check v-else :class="{ proved: row.races }" />
        <span class="truncate">{{ labels[index] }}</span>
      </span>
      <span
        v-if="row.verdicts.length > shown"
        :title="row.verdicts.slice(shown).map(describe).join('\n')"
      >
        +{{ row.verdicts.length - shown }}
      </span>
    </div>
  </div>
</template>

<style scoped>
.kind {
  margin-top: 2px;
}

.title {
  overflow-wrap: anywhere;
}

.small {
  font-size: var(--text-xs);
}

.verdicts {
  display: flex;
  flex-wrap: wrap;
  gap: 0 5px;
  margin-top: 1px;
}

.verdict {
  display: inline-flex;
  align-items: center;
  gap: 2px;
  min-width: 0;
}

.verdict .lucide {
  width: 11px;
  height: 11px;
  stroke-width: 3;
}

.violated {
  color: var(--violated);
}

.proved {
  color: var(--holds);
}
</style>
