<script setup lang="ts">
import { Pin } from "@lucide/vue";
import { computed } from "vue";
import {
  columnLabels,
  drawHeader,
  drawInitials,
  headerHeight,
  INITIALS_HEIGHT,
  type TimelineLayout,
} from "../../../../engine/view";
import { SvgShapes } from "../shared/svg-shapes";
import { useViewState } from "../shared/view-state";

const { layout, low } = defineProps<{
  layout: TimelineLayout;
  scrollLeft: number;
  /** Whether slanted names would take too much of the timeline's height. */
  low: boolean;
}>();

const state = useViewState();
const initials = computed(() => low && layout.style !== "columns" && layout.lanes.length > 0);
const shapes = computed(() =>
  initials.value ? drawInitials(layout) : drawHeader(layout, state.pinned.value),
);
const labels = computed(() => columnLabels(layout, initials.value));
const severalNodes = computed(() => layout.lanes.some(({ node }) => node !== layout.lanes[0].node));
</script>

<template>
  <div class="header">
    <p v-if="initials" class="key">
      <template v-for="({ key, name, node, paint }, index) in layout.lanes" :key="key">
        <span v-if="severalNodes && layout.lanes[index - 1]?.node !== node" class="muted"
          >{{ node }}:</span
        >
        <span
          class="lane"
          :style="{ color: paint }"
          title="Pin or unpin this lane (P)"
          @click="state.togglePin(key)"
        >
          <Pin v-if="state.pinned.value.includes(key)" />{{ name }}
        </span>
      </template>
    </p>
    <svg
      :height="initials ? INITIALS_HEIGHT : headerHeight(layout)"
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

.key {
  display: flex;
  flex-wrap: wrap;
  gap: 0 10px;
  padding: 2px var(--space-3) 0;
  font-size: var(--text-xs);
}

.lane {
  font-weight: 600;
  cursor: pointer;
}

.lane .lucide {
  width: 10px;
  height: 10px;
}

.build {
  fill: var(--fg-muted);
  font: 10.5px var(--font-mono);
  text-anchor: end;
}
</style>
