<script setup lang="ts">
import { useEventListener } from "@vueuse/core";
import { TabsContent, TabsList, TabsRoot, TabsTrigger } from "reka-ui";
import { computed, nextTick, shallowRef, useTemplateRef, watch, watchEffect } from "vue";
import type { RunResult, SourceRange } from "../../../engine/client";
import { buildLabels, findDifferences, frameOfRow, hasStory } from "../../../engine/view";
import { commandForKey, type ViewCommandId } from "./shared/commands";
import CostTable from "./compare/cost-table.vue";
import ScheduleTable from "./compare/schedule-table.vue";
import { useShownColumns } from "./compare/use-shown-columns";
import CoveragePage from "./search/coverage-page.vue";
import FailureList from "./search/failure-list.vue";
import LockOrderPage from "./search/lock-order-page.vue";
import { useWidth } from "./shared/use-width";
import "./shared/views.css";
import StoryPage from "./story/story-page.vue";
import { useToldViolation } from "./story/use-told-violation";
import TimelinePage from "./timeline/timeline-page.vue";
import VerdictCard from "./verdict/verdict-card.vue";
import VerdictDetails from "./verdict/verdict-details.vue";
import {
  provideViewState,
  type Position,
  type SourceLocation,
  type ViewMemory,
  type ViewSelection,
  type ViewStorage,
} from "./shared/view-state";
import InvariantTable from "./compare/invariant-table.vue";

const LONG_MESSAGE = 220;

const props = defineProps<{
  /** Of one to three builds. They must not be deeply reactive. */
  results: RunResult[];
  /** For each of `results`, its build's run of the first counterexample among them. */
  sameSchedule?: RunResult[] | null;
  /** Where the sizes of panes and the open panels are kept. */
  storage?: ViewStorage;
  /** What it showed last time, if that was of these results. */
  memory?: ViewMemory;
  /** Whether the inputs have changed since. */
  stale?: boolean;
  /** Opens on the last step and not on the violation. */
  followEnd?: boolean;
  /** Selects the first step that works on this line of the scenario. */
  cursorLine?: number | null;
}>();
const emit = defineEmits<{
  select: [selection: ViewSelection | null];
  show: [memory: ViewMemory];
  openSource: [location: SourceLocation];
  openScenario: [range: SourceRange];
  openCounterexample: [counterexample: { build: string; text: string }];
}>();
const slots = defineSlots<{
  "source-diff"?(builds: { base: string; other: string }): unknown;
  actions?(): unknown;
  /** A way to search the other schedules. */
  explore?(): unknown;
}>();

const timeline = useTemplateRef<InstanceType<typeof TimelinePage>[]>("timeline");
const cards = useTemplateRef<HTMLElement>("cards");
const memory = props.memory?.results === props.results ? props.memory : undefined;
const chosenTab = shallowRef(props.memory?.tab ?? null);
const ownSchedules = shallowRef(memory?.ownSchedules ?? false);
const replays = computed(
  () =>
    (props.results.length > 1 && props.results.some((result) => result.counterexample)
      ? props.sameSchedule
      : null) ?? null,
);
const scheduled = computed(() => (ownSchedules.value ? null : replays.value) ?? props.results);
const { choices, told, runs: allRuns } = useToldViolation(scheduled, props.memory?.told ?? null);
const { columns, show } = useShownColumns(() => props.results, useWidth(cards));
const runs = computed(() => columns.value.map((column) => allRuns.value[column]));
/** A search's trace is its counterexample, which has nothing to do with another search's trace. */
function followOneSchedule(some: RunResult[]): boolean {
  if (
    some.length < 2 ||
    some.every(({ mode, counterexample }) => mode === "run" || !counterexample)
  )
    return true;
  const leader = props.results.find(({ counterexample }) => counterexample);
  return some.every(
    (run) =>
      replays.value?.some(({ trace }) => trace === run.trace) &&
      (run.mode === "run" || run.build === leader?.build),
  );
}

const state = provideViewState(
  runs,
  computed(() => followOneSchedule(runs.value)),
  {
    storage: props.storage ?? sessionStorage,
    openSource: (location) => emit("openSource", location),
    openScenario: (range) => emit("openScenario", range),
    showTimeline: () => (tab.value = "Timeline"),
    toggleStory,
    showLockOrder: () => (tab.value = "Lock order"),
  },
);

const isTold = computed(() => !props.followEnd && runs.value.some(hasStory));
const tabs = computed(() =>
  [
    isTold.value && "Story",
    "Timeline",
    detailsTab.value,
    props.results.length > 1 && slots["source-diff"] && "Source diff",
    props.results.some((result) => result.failures?.length) && "Failures",
    props.results.some((result) => result.lockOrder) && "Lock order",
    props.results.some((result) => result.coverage) && "Coverage",
  ].filter((title) => typeof title === "string"),
);
const tab = computed({
  get: () => tabs.value.find((title) => title === chosenTab.value) ?? tabs.value[0],
  set: (title) => (chosenTab.value = title),
});
const detailsTab = computed(() => (props.results.length > 1 ? "Comparison" : "Verdict"));
/** A tab's value becomes part of an element's id, which may have no space. */
const idOf = (title: string): string => title.replaceAll(" ", "-");
const tabId = computed({
  get: () => idOf(tab.value),
  set: (id) => (tab.value = id.replaceAll("-", " ")),
});

const showsSteps = computed(() => ["Story", "Timeline"].includes(tab.value));

function toggleStory(): void {
  tab.value = tab.value === "Timeline" && isTold.value ? "Story" : "Timeline";
  // The timeline is laid out once it has been measured, which takes a frame.
  requestAnimationFrame(() =>
    requestAnimationFrame(() =>
      cards.value?.parentElement?.querySelector<HTMLElement>("[data-first-focus]")?.focus(),
    ),
  );
}

// A result opens without taking the focus, so its one key works from wherever nothing is typed.
useEventListener("keydown", (event) => {
  const isTyped = (event.target as Element).closest(
    "input, textarea, select, .monaco-editor, [role=tree], .popup, [role=dialog]",
  );
  if (commandForKey(event) === "story" && !isTyped && !event.defaultPrevented) toggleStory();
});

/** The selection that the view made by itself. */
let opening: Position | null = null;

watch(
  [runs, allRuns],
  ([shown, all], [shownBefore, allBefore]) => {
    // The selection outlasts a change of the builds on show, if its own stays.
    const position = all === allBefore ? state.selection.value : null;
    const wasOpening = position === opening;
    const column = position ? shown.indexOf(shownBefore![position.column]) : -1;
    state.reset(props.followEnd);
    if (position) state.select(column, position.step, "end");
    if (!position || wasOpening) opening = state.selection.value;
  },
  { immediate: true, flush: "sync" },
);

if (
  memory &&
  !memory.opening &&
  memory.runs.every(({ trace }, n) => trace === allRuns.value[n].trace)
) {
  const column = show(props.results.findIndex(({ build }) => build === memory.build));
  state.select(column, memory.steps[memory.build], "center", memory.frame);
}

watch(
  state.settled,
  (position) => {
    if (!position) return emit("select", null);
    const run = runs.value[position.column];
    const { range, stack } = run.trace.steps[position.step];
    emit("select", {
      build: run.build,
      run,
      opening: position === opening,
      step: position.step,
      range,
      stack,
      frame: position.frame ?? frameOfRow(run, position.step, state.detail.value),
    });
  },
  { immediate: true },
);

watchEffect(() =>
  emit("show", {
    results: props.results,
    runs: allRuns.value,
    tab: chosenTab.value,
    showsStory: tab.value === "Story",
    told: told.value,
    ownSchedules: ownSchedules.value,
    comparable: followOneSchedule(allRuns.value),
    build: runs.value[state.settled.value?.column ?? 0].build,
    steps: Object.fromEntries(
      runs.value.map(({ build }, column) => [build, Math.max(0, state.settledSteps.value[column])]),
    ),
    frame: state.settled.value?.frame,
    opening: state.settled.value === opening,
  }),
);

watch(
  () => props.cursorLine,
  (line) => {
    if (line == null) return;
    const { column, step } = state.cursor.value;
    const { trace, holds } = runs.value[column];
    const covers = (range: SourceRange | null | undefined): boolean =>
      !!range && range.line <= line && line <= range.endLine;
    if (covers(trace.steps[step]?.range)) return;
    const found =
      holds.find((hold) => covers(hold.range))?.step ??
      trace.steps.findIndex(
        (other) => covers(other.range) || other.marks.some((mark) => covers(mark.range)),
      );
    state.select(column, found, "center");
  },
);

/** The steps of a result are those of its own schedule, which may not be the one on show. */
function showOwnStep(column: number, step: number): void {
  if (allRuns.value[column].trace !== props.results[column].trace) ownSchedules.value = true;
  state.jumpTo(show(column), step);
}

function showViolation(column: number): void {
  const [own] = props.results[column].violations;
  told.value = own.invariant;
  const shown = allRuns.value[column].violations.find(
    ({ invariant }) => invariant === own.invariant,
  );
  if (shown?.step != null && tab.value === "Story")
    state.select(show(column), shown.step, "center");
  else if (shown?.step != null) state.jumpTo(show(column), shown.step);
  else if (own.step !== null) showOwnStep(column, own.step);
  else tab.value = detailsTab.value;
}
const divergences = computed(() =>
  findDifferences(allRuns.value).flatMap(({ behaviour }) => behaviour?.text ?? []),
);
/** A long message is never cut, so it borrows width and leaves the height to the story. */
const cardWidths = computed(() =>
  props.results
    .map(
      ({ violations }) => `minmax(0, ${violations[0]?.message.length > LONG_MESSAGE ? 2.5 : 1}fr)`,
    )
    .join(" "),
);
const failing = computed(() => props.results.findIndex((result) => result.counterexample));

/** For the tabs that show one build. The last is usually the patch under review. */
const picked = shallowRef(0);
watch(
  () => props.results.length,
  (count) => (picked.value = count - 1),
  { immediate: true, flush: "sync" },
);
const chosen = computed(() => props.results[picked.value]);
const diffed = computed(() => props.results[Math.max(1, picked.value)]);
const pickable = computed(() => {
  const all = [...props.results.keys()];
  if (tab.value === "Source diff") return all.slice(1);
  return ["Lock order", "Coverage"].includes(tab.value) ? all : [];
});

defineExpose({
  async run(id: ViewCommandId): Promise<void> {
    if (id === "story") return toggleStory();
    state.showTimeline();
    await nextTick();
    timeline.value?.[0]?.run(id);
  },
});
</script>

<template>
  <TabsRoot v-model="tabId" class="result-view" :class="{ outdated: stale }">
    <div ref="cards" class="verdicts" :style="{ gridTemplateColumns: cardWidths }">
      <VerdictCard
        v-for="(result, column) in results"
        :key="column"
        :result="result"
        :outdated="stale"
        :aside="showsSteps && !columns.includes(column)"
        @show="show(column)"
        @details="tab = detailsTab"
        @violation="showViolation(column)"
      />
    </div>
    <div class="tab-bar">
      <div class="choices">
        <TabsList class="tab-list" aria-label="Views of the result">
          <TabsTrigger v-for="title in tabs" :key="title" class="tab" :value="idOf(title)"
            >{{ title
            }}<kbd
              v-if="isTold && title === (tab === 'Timeline' ? 'Story' : 'Timeline')"
              aria-hidden="true"
              >T</kbd
            ></TabsTrigger
          >
        </TabsList>
        <div class="lists">
          <select
            v-if="pickable.length > 1"
            v-model="picked"
            class="field mono"
            aria-label="Build shown"
          >
            <option v-for="column in pickable" :key="column" :value="column">
              {{ buildLabels(results.map(({ build }) => build))[column] }}
            </option>
          </select>
          <select
            v-if="choices.length > 1 && showsSteps"
            v-model="told"
            class="field"
            aria-label="Violation shown"
          >
            <option v-for="(name, index) in choices" :key="name" :value="name">
              {{ index + 1 }} of {{ choices.length }}: {{ name }}
            </option>
          </select>
          <select
            v-if="replays && showsSteps"
            v-model="ownSchedules"
            class="field"
            aria-label="Schedule shown"
          >
            <option :value="false">Same schedule</option>
            <option :value="true">Each build's own</option>
          </select>
        </div>
      </div>
      <slot name="actions" />
    </div>
    <TabsContent
      v-for="title in tabs"
      :key="title"
      class="content"
      :value="idOf(title)"
      tabindex="-1"
    >
      <StoryPage v-if="title === 'Story'" />
      <TimelinePage v-else-if="title === 'Timeline'" ref="timeline" />
      <slot
        v-else-if="title === 'Source diff'"
        name="source-diff"
        :base="results[0].build"
        :other="diffed.build"
      />
      <FailureList
        v-else-if="title === 'Failures'"
        :results="results"
        @open="emit('openCounterexample', $event)"
      />
      <LockOrderPage v-else-if="title === 'Lock order'" :result="chosen" />
      <CoveragePage v-else-if="title === 'Coverage'" :result="chosen" />
      <div v-else class="view-page" tabindex="0">
        <ScheduleTable v-if="replays" :results="results" :replays="replays" :failing="failing" />
        <div v-else-if="results.length > 1 && results[0].mode === 'run'" class="stack">
          <p v-for="text in divergences" :key="text">
            <strong>First divergence.</strong> {{ text }}
          </p>
          <p class="muted">
            This is one schedule, and a blocked schedule proves no fix. <slot name="explore" />
          </p>
        </div>
        <InvariantTable :results="results" @open="emit('openCounterexample', $event)" />
        <CostTable
          v-if="results.length > 1 && followOneSchedule(replays ?? results)"
          :runs="replays ?? results"
        />
        <div class="per-build">
          <VerdictDetails
            v-for="(result, column) in results"
            :key="column"
            :result="result"
            :shown="allRuns[column]"
            @step="state.jumpTo(show(column), $event)"
            @own-step="showOwnStep(column, $event)"
            @open-counterexample="emit('openCounterexample', { build: result.build, text: $event })"
          />
        </div>
        <CostTable v-if="results.length === 1" :runs="allRuns" />
      </div>
    </TabsContent>
  </TabsRoot>
</template>

<style scoped>
.result-view {
  display: flex;
  flex-direction: column;
  width: 100%;
  height: 100%;
  min-width: 0;
  background: var(--bg);
}

.verdicts,
.per-build {
  display: grid;
  flex: none;
  grid-auto-columns: minmax(0, 1fr);
  grid-auto-flow: column;
}

.per-build {
  gap: var(--space-5);
  margin-top: var(--space-2);
}

.tab-bar {
  display: flex;
  flex: none;
  align-items: center;
  padding-right: var(--space-1);
  container-type: inline-size;
  border-block: 1px solid var(--border);
  background: var(--bg-panel);
}

.choices {
  display: flex;
  flex: 1;
  flex-wrap: wrap;
  align-items: center;
  justify-content: end;
  min-width: 0;
}

.lists {
  display: flex;
  min-width: 0;
  padding-block: 2px;
}

.tab-list {
  flex: 1 1 auto;
  min-width: 0;
  height: 27px;
  overflow-x: auto;
  border: 0;
  scrollbar-width: none;
}

@container (width < 700px) {
  .tab {
    padding-inline: 5px;
  }
}

.tab-bar select {
  min-width: 0;
  height: 22px;
  margin-right: var(--space-1);
  font-size: var(--text-xs);
}

kbd {
  padding: 0 4px;
  border: 1px solid var(--border-strong);
  border-radius: var(--radius);
  font-size: 10px;
  line-height: 13px;
}

.content {
  flex: 1;
  min-height: 0;
  outline: none;
}
</style>
