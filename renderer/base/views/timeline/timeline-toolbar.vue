<script setup lang="ts">
import { ChevronLeft, ChevronRight } from "@lucide/vue";
import { computed, useTemplateRef } from "vue";
import { Detail, drawOverview, type TimelineLayout } from "../../../../engine/view";
import type { ViewCommandId } from "../shared/commands";
import { SvgShapes } from "../shared/svg-shapes";
import { useWidth } from "../shared/use-width";
import { useViewState } from "../shared/view-state";
import LaneMenu from "./lane-menu.vue";
import TimelineLegend from "./timeline-legend.vue";

defineProps<{ layout: TimelineLayout }>();
defineEmits<{ command: [id: ViewCommandId] }>();
const state = useViewState();
const width = useWidth(useTemplateRef("strip"));

const overview = computed(() => drawOverview(state.comparison.value, width.value));
const alignment = computed(() => state.comparison.value.alignment);
const row = computed(
  () => alignment.value.rowOf[state.cursor.value.column][state.cursor.value.step] ?? 0,
);
const total = computed(() => alignment.value.rowOf[state.cursor.value.column].length);

function scrub(event: Event): void {
  state.scrubTo((event.target as HTMLInputElement).valueAsNumber);
}

function goToStep(event: Event): void {
  const input = event.target as HTMLInputElement;
  const { column, step } = state.cursor.value;
  const wanted = Math.max(1, Math.min(total.value, Math.round(Number(input.value)) || step + 1));
  state.select(column, wanted - 1, "center");
  input.value = String(wanted);
}
</script>

<template>
  <div class="bar">
    <button
      class="icon-button"
      aria-label="Previous row"
      title="Previous row (Up)"
      @click="$emit('command', 'previousRow')"
    >
      <ChevronLeft />
    </button>
    <button
      class="icon-button"
      aria-label="Next row"
      title="Next row (Down)"
      @click="$emit('command', 'nextRow')"
    >
      <ChevronRight />
    </button>
    <input
      class="field step"
      inputmode="numeric"
      aria-label="Step number"
      :value="state.cursor.value.step + 1"
      @change="goToStep"
    />
    <span class="muted total">of {{ total }}</span>
    <div ref="strip" class="strip">
      <svg aria-hidden="true" :width="width" :height="overview.height">
        <SvgShapes :shapes="overview.shapes" />
      </svg>
      <input
        type="range"
        aria-label="Scrub through the steps"
        :aria-valuetext="`step ${state.cursor.value.step + 1}`"
        :max="alignment.rows.length - 1"
        :value="row"
        @input="scrub"
      />
    </div>
    <select v-model="state.detail.value" class="field" aria-label="Detail" title="Detail (M)">
      <option :value="Detail.outline">Outline</option>
      <option :value="Detail.key">Key steps</option>
      <option :value="Detail.changes">All changes</option>
      <option :value="Detail.all">Every step</option>
    </select>
    <LaneMenu :layout="layout" />
    <TimelineLegend />
  </div>
</template>

<style scoped>
.bar {
  display: flex;
  flex: none;
  align-items: center;
  gap: 2px;
  height: 30px;
  padding: 0 var(--space-1);
  border-bottom: 1px solid var(--border);
  font-size: var(--text-xs);
  font-variant-numeric: tabular-nums;
}

.field {
  flex: none;
  height: 22px;
  padding: 0 var(--space-1);
  font-size: var(--text-xs);
}

.step {
  width: 46px;
  text-align: right;
}

.total {
  flex: none;
  margin-left: 2px;
}

.strip {
  position: relative;
  flex: 1;
  min-width: 40px;
  height: 22px;
  margin: 0 var(--space-2);
}

.strip > * {
  position: absolute;
  inset: 0;
  overflow: visible;
}

.strip input {
  width: 100%;
  height: 100%;
  margin: 0;
  appearance: none;
  background: none;
  cursor: ew-resize;
  outline-offset: 1px;
}

.strip input::-webkit-slider-thumb {
  width: 3px;
  height: 22px;
  appearance: none;
  border-radius: 1px;
  background: var(--fg);
  box-shadow: 0 0 0 1px var(--bg);
}

.strip input::-moz-range-thumb {
  width: 3px;
  height: 22px;
  border: 0;
  background: var(--fg);
}
</style>
