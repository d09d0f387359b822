<script setup lang="ts">
import { SplitterGroup, SplitterPanel, SplitterResizeHandle } from "reka-ui";
import { computed, useTemplateRef, watch } from "vue";
import type { ViewCommandId } from "../shared/commands";
import InspectorDock from "../inspector/inspector-dock.vue";
import InspectorSidebar from "../inspector/inspector-sidebar.vue";
import { PANELS } from "../inspector/panels";
import { remembered } from "../shared/remembered";
import { useWidth } from "../shared/use-width";
import { useViewState } from "../shared/view-state";
import CauseSummary from "../shared/cause-summary.vue";
import TimelineView from "./timeline-view.vue";

const TITLES = PANELS.map(({ title }) => title);

/** In percent of the page. */
const MOST_FOR_DOCK = 42;

const state = useViewState();
const timeline = useTemplateRef<InstanceType<typeof TimelineView>>("timeline");
const inspector = useTemplateRef<InstanceType<typeof SplitterPanel>>("inspector");
const page = useTemplateRef<HTMLElement>("page");
const width = useWidth(page);
const tab = remembered("inspector-tab.v1", "WAL");
if (!TITLES.includes(tab.value)) tab.value = "WAL";
const closed = remembered("inspector-closed.v1", "");
const sections = computed({
  get: () => TITLES.filter((title) => !closed.value.split(",").includes(title)),
  set: (open) => (closed.value = TITLES.filter((title) => !open.includes(title)).join()),
});

const beside = computed(() => width.value >= 640 + 280 * state.runs.value.length);

/** In percent: the dock's size before a tall panel made it grow, and what it grew to. */
let grown: { from: number; to: number } | null = null;
watch(tab, (title) => {
  const [dock, room] = [inspector.value, page.value?.lastElementChild?.clientHeight];
  if (!dock || !room) return;
  const size = dock.getSize();
  const usual = grown && Math.abs(grown.to - size) < 1 ? grown.from : size;
  const wanted = PANELS.find((panel) => panel.title === title)?.height ?? 0;
  const to = Math.max(usual, Math.min(MOST_FOR_DOCK, (100 * wanted) / room));
  grown = { from: usual, to };
  dock.resize(to);
});

defineExpose({ run: (id: ViewCommandId) => timeline.value?.run(id) });
</script>

<template>
  <div ref="page" class="page">
    <CauseSummary class="summary" :brief="!beside" />
    <SplitterGroup
      v-if="width > 0"
      :key="String(beside)"
      class="split"
      :direction="beside ? 'horizontal' : 'vertical'"
      :auto-save-id="beside ? 'inspector-beside.v1' : 'inspector-below.v1'"
      :storage="state.storage"
    >
      <SplitterPanel :default-size="beside ? 63 : 74" :min-size="20">
        <TimelineView ref="timeline" />
      </SplitterPanel>
      <SplitterResizeHandle class="splitter" aria-label="Size of the inspector" />
      <SplitterPanel ref="inspector" :default-size="beside ? 37 : 26" :min-size="beside ? 15 : 6">
        <InspectorSidebar v-if="beside" v-model="sections" />
        <InspectorDock v-else v-model="tab" />
      </SplitterPanel>
    </SplitterGroup>
  </div>
</template>

<style scoped>
.summary {
  border-bottom: 1px solid var(--border);
}

.page {
  display: flex;
  flex-direction: column;
  height: 100%;
}

.split {
  flex: 1;
  min-height: 0;
}
</style>
