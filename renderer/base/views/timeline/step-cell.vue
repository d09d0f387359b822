<script setup lang="ts">
import { computed } from "vue";
import { cellText, FUNCTION_WIDTH, type Cell, type TimelineLayout } from "../../../../engine/view";
import EventLine from "../shared/event-line.vue";

const { layout, column, cell } = defineProps<{
  layout: TimelineLayout;
  column: number;
  cell: Cell;
}>();

const text = computed(() => cellText(layout, column, cell));
const lane = computed(() => layout.laneOf[column][cell.process]);
</script>

<template>
  <span class="number">{{ cell.step + 1 }}</span>
  <span v-if="layout.style === 'columns'" class="visually-hidden">{{ lane?.name }}</span>
  <div
    class="text"
    :class="layout.style"
    :style="{ left: `${text.left}px`, width: `${layout.textWidth}px` }"
  >
    <div
      v-if="text.heading"
      class="heading truncate"
      :style="layout.style === 'table' ? { width: `${FUNCTION_WIDTH}px` } : undefined"
    >
      <b v-if="layout.style !== 'columns'" :style="{ color: lane?.paint }">{{
        `${lane?.name} `
      }}</b>
      <code :title="cell.function">{{ cell.function }}</code>
      <span v-if="text.more > 0" class="more"> +{{ text.more }}</span>
    </div>
    <div class="events">
      <EventLine
        v-for="({ event, lines }, index) in text.lines"
        :key="index"
        :event="event"
        :lines="lines"
        ><b v-if="index === 0 && text.name" :style="{ color: lane?.paint }">{{
          text.name
        }}</b></EventLine
      >
    </div>
  </div>
</template>

<style scoped>
.number {
  position: absolute;
  top: 3px;
  left: 0;
  width: 54px;
  color: var(--fg-muted);
  font-variant-numeric: tabular-nums;
  text-align: right;
}

.text {
  position: absolute;
  top: 3px;
}

.table {
  display: flex;
}

.heading {
  flex: none;
  height: 16px;
  color: var(--fg-muted);
}

b {
  font-style: normal;
  font-weight: 600;
}

code {
  font-size: 10.5px;
}

.events {
  flex: 1;
  min-width: 0;
}
</style>
