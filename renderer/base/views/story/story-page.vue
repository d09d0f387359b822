<script setup lang="ts">
import { useElementSize } from "@vueuse/core";
import { computed, useTemplateRef } from "vue";
import { drawStory, hasStory, type Shape } from "../../../../engine/view";
import CauseSummary from "../shared/cause-summary.vue";
import DrawingView from "../shared/drawing-view.vue";
import { useViewState, type Position } from "../shared/view-state";

const MARGIN = 10;
const WORDS_HEIGHT = 140;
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
  (story.value?.drawing.targets ?? []).map(({ column, step }) => ({
    column: columns.value[column],
    step,
  })),
);

const outline = computed((): Shape[] => {
  const { column, step } = state.selection.value ?? {};
  const target = beats.value.findLastIndex((beat) => beat.column === column && beat.step === step);
  const box = story.value?.drawing.shapes.find(
    (shape) => shape.target === target && shape.tag === "rect",
  );
  return box
    ? [
        {
          tag: "rect",
          attributes: {
            ...box.attributes,
            fill: "none",
            "stroke-width": 2.5,
            class: "selected-beat",
          },
        },
      ]
    : [];
});

function select(beat: Position | undefined): void {
  if (beat) state.select(beat.column, beat.step, "center");
}

function press(event: KeyboardEvent): void {
  const { column, step } = state.cursor.value;
  const own = beats.value.filter((beat) => beat.column === column);
  const actions: Record<string, () => void> = {
    ArrowDown: () => select(own.find((beat) => beat.step > step)),
    ArrowUp: () => select(own.findLast((beat) => beat.step < step)),
    ArrowRight: () => select(beats.value.find((beat) => beat.column > column)),
    ArrowLeft: () => select(beats.value.find((beat) => beat.column === column - 1)),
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
        :drawing="{ ...story.drawing, shapes: [...story.drawing.shapes, ...outline] }"
        :width="story.drawing.width * story.scale"
        @pick="select(beats[$event])"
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
