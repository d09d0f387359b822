<script setup lang="ts">
import { computed } from "vue";
import { useViewState } from "./view-state";

/** Text in which each `step 12` leads to that step of one run. */
const { text, column } = defineProps<{ text: string; column: number }>();
const state = useViewState();

/** A line may break beside a button, so the punctuation around one is kept with it. */
const parts = computed(() =>
  text.split(/(\(?\bstep \d+[).,;]*)/).map((part) => {
    const [, before, step, after] = /^(\(?)step (\d+)([).,;]*)$/.exec(part) ?? [];
    return { part, before, step, after };
  }),
);
</script>

<template>
  <template v-for="({ part, before, step, after }, index) in parts" :key="index">
    <span v-if="step" class="step-link"
      >{{ before
      }}<button class="link" @click="state.jumpTo(column, Number(step) - 1)">step {{ step }}</button
      >{{ after }}</span
    >
    <template v-else>{{ part }}</template>
  </template>
</template>
