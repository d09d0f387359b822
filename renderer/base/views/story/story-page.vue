<script setup lang="ts">
import { useElementSize } from "@vueuse/core";
import { computed, shallowRef, useTemplateRef } from "vue";
import { drawStory, frameOf, hasStory, type Shape } from "../../../../engine/view";
import CauseSummary from "../shared/cause-summary.vue";
import DrawingView from "../shared/drawing-view.vue";
import { useViewState, type Position } from "../shared/view-state";

const MARGIN = 10;
const WORDS_HEIGHT = 110;
/** A story shrinks to fit only while its words stay legible, and otherwise scrolls. */
const SCALES = [1, 0.95, 0.9, 0.85];

const state = useViewState();
const page = useTemplateRef<HTMLElement>("page");
// With the scroll bar, so that its coming and going changes nothing.
const { width, height } = useElementSize(page, undefined, { box: "border-box" });

/** Runs of different schedules have no common story, so only one of them is told. */
const columns = computed(() => {
  const runs = state.runs.value;
  if (state.comparable.value) return [...runs.keys()];
  return [[state.cursor.value.column, ...runs.keys()].find((n) => hasStory(runs[n]))!];
});

const story = computed(() => {
  const runs = columns.value.map((column) => state.runs.value[column]);
  const [across, down] = [width.value - 2 * MARGIN, height.value - 2 * MARGIN];
  if (across <= 0) return null;
  for (const scale of SCALES) {
    const drawing = drawStory(runs, across / scale)!;
    if (drawing.height * scale <= down) return { drawing, scale };
  }
  return { drawing: drawStory(runs, across)!, scale: 1 };
});

/** The timeline has them too, so they need not push a story about. */
const hasRoomForWords = computed(
  () => story.value && height.value - story.value.drawing.height * story.value.scale > WORDS_HEIGHT,
);

const beats = computed((): Position[] =>
  (story.value?.drawing.targets ?? []).map((target) => {
    const column = columns.value[target.column];
    const { steps } = state.runs.value[column].trace;
    return { column, step: target.step, frame: target.frame ?? frameOf(steps[target.step]) };
  }),
);

/** One step can have several beats, such as a store and the wait that follows it. */
const picked = shallowRef(-1);
const current = computed(() => {
  const { column, step } = state.selection.value ?? {};
  const isSelected = (beat?: Position): boolean =>
    !!beat && beat.column === column && beat.step === step;
  return isSelected(beats.value[picked.value])
    ? picked.value
    : beats.value.findLastIndex(isSelected);
});

const shapes = computed((): Shape[] => {
  const all = story.value?.drawing.shapes ?? [];
  const box = all.find(({ target }) => target === current.value);
  const selected = { "stroke-width": 2.5, class: "selected-beat" };
  return all.map((shape) =>
    shape === box ? { ...shape, attributes: { ...shape.attributes, ...selected } } : shape,
  );
});

function select(index: number): void {
  const beat = beats.value[index];
  if (!beat) return;
  picked.value = index;
  state.select(beat.column, beat.step, "center", beat.frame);
}

function press(event: KeyboardEvent): void {
  const { column, step } = state.cursor.value;
  const all = beats.value;
  /** Positive for a later beat of the selected build, negative for an earlier one. */
  const order = (beat: Position, index: number): number =>
    beat.column !== column ? 0 : current.value < 0 ? beat.step - step : index - current.value;
  const actions: Record<string, () => void> = {
    ArrowDown: () => select(all.findIndex((beat, index) => order(beat, index) > 0)),
    ArrowUp: () => select(all.findLastIndex((beat, index) => order(beat, index) < 0)),
    ArrowRight: () => select(all.findIndex((beat) => beat.column === column + 1)),
    ArrowLeft: () => select(all.findIndex((beat) => beat.column === column - 1)),
  };
  if (!actions[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  actions[event.key]();
  requestAnimationFrame(() =>
    page.value?.querySelector(".selected-beat")?.scrollIntoView({ block: "nearest" }),
  );
}
</script>

<template>
  <div
    ref="page"
    class="page"
    role="group"
    aria-label="Story"
    tabindex="0"
    data-first-focus
    @keydown.self="press"
  >
    <div v-if="story" class="picture" :style="{ padding: `${MARGIN}px` }">
      <DrawingView
        :drawing="{ ...story.drawing, shapes }"
        :width="story.drawing.width * story.scale"
        @pick="select"
        @dblclick="state.showTimeline()"
      />
    </div>
    <CauseSummary v-if="hasRoomForWords" class="summary" />
  </div>
</template>

<style scoped>
.page {
  height: 100%;
  overflow: hidden auto;
  outline-offset: -2px;
}

.picture {
  display: flex;
  justify-content: center;
  user-select: none;
}

.summary {
  border-top: 1px solid var(--border);
}
</style>
