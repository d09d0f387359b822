<script setup lang="ts">
import { computed, useTemplateRef } from "vue";
import { drawRulers, nodesAfter, openingStep } from "../../../../engine/view";
import DrawingView from "../shared/drawing-view.vue";
import { useWidth } from "../shared/use-width";
import { useViewState } from "../shared/view-state";

const { column, step } = defineProps<{ column: number; step: number }>();
const state = useViewState();
const width = useWidth(useTemplateRef("panel"));

/** The node of the first violation, whose ruler comes first in every build. */
const scene = computed(() => {
  const run = state.runs.value.find(({ violations }) => violations.length > 0);
  return run?.trace.processes[run.trace.steps[openingStep(run)]?.process]?.node;
});
const rulers = computed(() => {
  const { trace } = state.runs.value[column];
  const all = drawRulers(trace, step, Math.max(280, width.value));
  const first = Object.keys(nodesAfter(trace, step)).indexOf(scene.value ?? "");
  return first > 0 ? [all[first], ...all.toSpliced(first, 1)] : all;
});
</script>

<template>
  <div ref="panel" class="stack">
    <DrawingView v-for="(ruler, index) in rulers" :key="index" :drawing="ruler" />
  </div>
</template>
