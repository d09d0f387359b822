<script setup lang="ts">
import { computed } from "vue";
import {
  columnLabels,
  drawHeader,
  headerHeight,
  type TimelineLayout,
} from "../../../../engine/view";
import { SvgShapes } from "../shared/svg-shapes";
import { useViewState } from "../shared/view-state";

const { layout } = defineProps<{ layout: TimelineLayout; scrollLeft: number }>();

const state = useViewState();
const shapes = computed(() => drawHeader(layout, state.pinned.value));
const labels = computed(() => columnLabels(layout));
</script>

<template>
  <div class="header">
    <svg
      :height="headerHeight(layout)"
      role="img"
      :aria-label="`Lanes: ${layout.lanes.map((lane) => `${lane.name} on ${lane.node}`).join(', ')}`"
    >
      <g
        v-for="(run, column) in state.runs.value"
        :key="column"
        :transform="`translate(${column * layout.width - scrollLeft})`"
      >
        <path v-if="column > 0" d="M.5 0V200" stroke="var(--border)" />
        <text v-if="labels.length > 1" class="build" :x="layout.width - 8" y="13">
          <title>{{ run.build }}</title>
          {{ labels[column] }}
        </text>
        <SvgShapes :shapes="shapes" @pick="state.togglePin(layout.lanes[$event].key)" />
      </g>
    </svg>
  </div>
</template>

<style scoped>
.header {
  flex: none;
  border-bottom: 1px solid var(--border);
  background: var(--bg-panel);
}

.header > svg {
  display: block;
  width: 100%;
}

.build {
  fill: var(--fg-muted);
  font: 10.5px var(--font-mono);
  text-anchor: end;
}
</style>
