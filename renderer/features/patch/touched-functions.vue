<script setup lang="ts">
import { computed } from "vue";
import type { BridgedHunk } from "../../../engine/client";

const { hunks } = defineProps<{ hunks: BridgedHunk[]; label: string }>();
defineEmits<{ pick: [hunk: BridgedHunk] }>();

/** The first hunk of each function or type. */
const firsts = computed(() =>
  hunks.filter((hunk) => hunk.name && hunks.find(({ name }) => name === hunk.name) === hunk),
);
</script>

<template>
  <p v-if="firsts.length" class="names">
    <span class="muted">{{ label }}</span>
    <button v-for="hunk in firsts" :key="hunk.name!" class="link mono" @click="$emit('pick', hunk)">
      {{ hunk.name }}
    </button>
  </p>
</template>

<style scoped>
.names {
  display: flex;
  flex-wrap: wrap;
  gap: 0 var(--space-3);
  margin-top: var(--space-2);
  font-size: var(--text-sm);
  line-height: 24px;
}
</style>
