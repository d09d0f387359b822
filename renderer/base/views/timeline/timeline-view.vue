<script setup lang="ts">
import { useVirtualizer } from "@tanstack/vue-virtual";
import { useElementSize } from "@vueuse/core";
import { computed, shallowRef, useId, useTemplateRef, watch } from "vue";
import {
  drawRails,
  drawSelection,
  foldRows,
  layoutTimeline,
  rowOfStep,
} from "../../../../engine/view";
import { commandForKey, moveByRows, runCommand, type ViewCommandId } from "../shared/commands";
import { SvgShapes } from "../shared/svg-shapes";
import { useWidth } from "../shared/use-width";
import { useViewState, type Placement } from "../shared/view-state";
import TimelineHeader from "./timeline-header.vue";
import TimelineRow from "./timeline-row.vue";
import TimelineToolbar from "./timeline-toolbar.vue";

const state = useViewState();
const scroller = useTemplateRef<HTMLElement>("scroller");
const width = useWidth(scroller);
const { height } = useElementSize(useTemplateRef<HTMLElement>("whole"));
const scrollLeft = shallowRef(0);
const selectedId = useId();

const folding = computed(() => ({
  detail: state.detail.value,
  unfolded: state.unfolded.value,
  pinned: state.pinned.value,
}));
const rows = computed(() => foldRows(state.comparison.value, folding.value));
const layout = computed(() =>
  layoutTimeline(
    state.comparison.value,
    folding.value,
    width.value / state.runs.value.length,
    rows.value,
  ),
);

const virtualizer = useVirtualizer(
  computed(() => {
    const { tops } = layout.value;
    return {
      count: tops.length - 1,
      getScrollElement: () => scroller.value,
      estimateSize: (index: number) => tops[index + 1] - tops[index],
      // A new function for each layout, which makes the virtualizer forget the old heights.
      getItemKey: (index: number) => index,
      overscan: 1,
    };
  }),
);
const shown = computed(() =>
  virtualizer.value
    .getVirtualItems()
    .flatMap(({ index }) => (layout.value.rows[index] ? index : [])),
);
/** Rows are keyed modulo this, so that a jump refills their elements and makes no new ones. */
const pool = computed<number>((before = 1) => Math.max(before, shown.value.length));
const first = computed(() => shown.value[0] ?? 0);
const last = computed(() => shown.value.at(-1) ?? -1);
const frame = computed(() => {
  const { tops } = layout.value;
  return { top: tops[first.value], height: tops[last.value + 1] - tops[first.value] };
});

const rails = computed(() =>
  state.runs.value.map((_, column) => drawRails(layout.value, column, first.value, last.value)),
);
const selectedRow = computed(() => {
  const position = state.selection.value;
  return position ? rowOfStep(layout.value, position.column, position.step) : -1;
});
const ring = computed(() => {
  const position = state.selection.value;
  return position ? drawSelection(layout.value, position.column, position.step) : [];
});

function scrollToSelection(placement: Placement): void {
  const element = scroller.value;
  if (!element || selectedRow.value < 0) return;
  const [top, bottom] = layout.value.tops.slice(selectedRow.value, selectedRow.value + 2);
  const margin = Math.min(16, element.clientHeight / 8);
  const atEnd = bottom + margin - element.clientHeight;
  const wanted = {
    nearest: Math.min(top - margin, Math.max(atEnd, element.scrollTop)),
    center: (top + bottom - element.clientHeight) / 2,
    end: Math.min(top, atEnd),
  };
  element.scrollTop = wanted[placement];
  const left = state.cursor.value.column * layout.value.width;
  const least = left + layout.value.width - element.clientWidth;
  element.scrollLeft = Math.min(left, Math.max(least, element.scrollLeft));
}

watch(state.reveal, ({ placement }) => scrollToSelection(placement), { flush: "post" });

watch(height, () => scrollToSelection("nearest"), { flush: "post" });

let measured = 0;
// When rows change height or number, the selection stays where it was on the screen.
watch(
  layout,
  (now, before) => {
    const [element, position] = [scroller.value, state.selection.value];
    if (!element || !position) return;
    const unmeasured = measured === 0;
    measured = width.value;
    if (before.comparison !== now.comparison || unmeasured)
      return scrollToSelection(state.reveal.value.placement);
    const offset = before.tops[rowOfStep(before, position.column, position.step)] - scrollTop;
    element.scrollTop = now.tops[selectedRow.value] - offset;
  },
  { flush: "post" },
);
/** As it was before a shorter layout made the browser clamp it. */
let scrollTop = 0;
watch(layout, () => (scrollTop = scroller.value?.scrollTop ?? 0));

function run(id: ViewCommandId): void {
  runCommand(state, layout.value, id);
}

function press(event: KeyboardEvent): void {
  const id = commandForKey(event);
  const page = { PageDown: 1, PageUp: -1 }[event.key];
  if (id) run(id);
  else if (page) moveByRows(state, layout.value, page * Math.max(1, shown.value.length - 3));
  else return;
  event.preventDefault();
  event.stopPropagation();
}

defineExpose({ run });
</script>

<template>
  <div ref="whole" class="timeline">
    <TimelineToolbar :layout="layout" @command="run" />
    <TimelineHeader v-if="layout.rows.length > 0" :layout="layout" :scroll-left="scrollLeft" />
    <p v-if="layout.rows.length === 0" class="empty-state fill">No process has moved yet.</p>
    <div
      v-show="layout.rows.length > 0"
      ref="scroller"
      class="scroller"
      role="listbox"
      aria-label="Timeline"
      data-first-focus
      tabindex="0"
      :aria-activedescendant="shown.includes(selectedRow) ? selectedId : undefined"
      @keydown="press"
      @scroll.passive="scrollLeft = scroller?.scrollLeft ?? 0"
    >
      <div
        class="rows"
        :style="{
          height: `${layout.tops.at(-1)}px`,
          width: `${Math.floor(layout.width * state.runs.value.length)}px`,
        }"
      >
        <TimelineRow
          v-for="index in shown"
          :key="index % pool"
          :layout="layout"
          :index="index"
          :selected="index === selectedRow ? state.selection.value : null"
          :selected-id="selectedId"
        />
        <svg
          class="rails"
          aria-hidden="true"
          :style="{ top: `${frame.top}px` }"
          :height="frame.height"
        >
          <g
            v-for="(shapes, column) in rails"
            :key="column"
            :transform="`translate(${column * layout.width} ${-frame.top})`"
          >
            <SvgShapes :shapes="shapes" @pick="state.select(column, $event, 'nearest')" />
            <SvgShapes v-if="state.selection.value?.column === column" :shapes="ring" />
          </g>
        </svg>
      </div>
    </div>
  </div>
</template>

<style scoped>
.timeline {
  display: flex;
  flex-direction: column;
  height: 100%;
  font-size: 11.5px;
  line-height: 16px;
}

.scroller {
  flex: 1;
  min-height: 0;
  overflow: auto scroll;
  overflow-anchor: none;
  outline: none;
  contain: strict;
}

.scroller:focus-visible :deep([aria-selected="true"]) {
  box-shadow: inset 0 0 0 2px var(--focus);
}

.scroller:focus-visible:not([aria-activedescendant]) {
  outline: 2px solid var(--focus);
}

.rows {
  position: relative;
  margin-bottom: 6px;
}

.rails {
  position: absolute;
  width: 100%;
  pointer-events: none;
}
</style>
