<script setup lang="ts">
import { Maximize2, Minimize2 } from "@lucide/vue";
import { computed, onBeforeUnmount, useTemplateRef, watch } from "vue";
import type { SourceRange } from "../../../engine/client";
import CommandButton from "../commands/command-button.vue";
import { useCommands } from "../commands/commands";
import type { LabDocument } from "../documents/document";
import { settings } from "../preferences/settings";
import BuildDiff from "./build-diff.vue";
import { stem } from "../ui/format";
import InfoBanner from "../ui/info-banner.vue";
import { ResultView, type SourceLocation } from "../views";
import { useLayout } from "../preferences/layout";
import { describeGaps } from "./describe-gap";
import JobProgress from "./job-progress.vue";
import { openResult } from "./open-result";
import { useOutcomes } from "./outcomes";
import { useSelection } from "./selection";
import { outdatedBy, startTask } from "./start";
import PatchNotes from "./patch-notes.vue";
import { inputsOf } from "../inputs/current";
import OutdatedBanner from "./outdated-banner.vue";
import TreeBanner from "../builds/tree-banner.vue";

const { document } = defineProps<{
  document: LabDocument;
  cursorLine?: number | null;
  /** Whether a new run follows each edit, so that there is no need to offer one. */
  live?: boolean;
  title?: string;
}>();
const emit = defineEmits<{
  openSource: [location: SourceLocation];
  openScenario: [range: SourceRange];
}>();

const store = useOutcomes();
const selection = useSelection();
const layout = useLayout();
const view = useTemplateRef<InstanceType<typeof ResultView>>("view");

const outcome = computed(() => store.outcomes.get(document.id));
const job = computed(() => store.jobs.get(document.id));
const builds = computed(() => inputsOf(document)?.builds ?? []);
const changes = computed(() => outdatedBy(document));
const stale = computed(() => changes.value.length > 0);
const superseded = computed(
  () => job.value !== undefined && job.value.task !== outcome.value?.task,
);

function openCounterexample({ build, text }: { build: string; text: string }): void {
  const { scenario, builds: compared, patchFiles } = outcome.value!.task;
  openResult(`${stem(scenario.name)}-counterexample`, text, {
    mode: "run",
    builds: [...new Set([build, ...compared])],
    patchFiles,
  });
}

watch(view, (shown) => {
  selection.runViewCommand = shown ? (id) => shown.run(id) : null;
  if (!shown) selection.steps.delete(document.id);
});
onBeforeUnmount(() => (selection.runViewCommand = null));
</script>

<template>
  <section class="pane fill" aria-label="Results" data-pane tabindex="-1" :aria-busy="!!job">
    <h2 v-if="title && outcome?.results.length" class="title">{{ title }}</h2>
    <TreeBanner :builds="builds" />
    <PatchNotes :document="document" :builds="builds" />
    <JobProgress v-if="job && (job.task.mode === 'explore' || !outcome)" :job="job" />
    <template v-if="outcome && !superseded">
      <OutdatedBanner
        v-if="stale && !live"
        :changes="changes"
        :action="outcome.task.mode === 'run' ? 'Run again' : 'Explore again'"
      />
      <InfoBanner v-else-if="outcome.recorded" :warning="outcome.recorded.length > 0">
        A recorded trace. {{ outcome.recorded.join(" ") }}
        <template #actions>
          <button class="button" @click="startTask(document, outcome.task.mode)">
            Check with this model
          </button>
        </template>
      </InfoBanner>
      <InfoBanner v-for="gap in describeGaps(outcome.gaps)" :key="gap.builds" warning>
        <code>{{ gap.builds }}</code>: <span class="cause">{{ gap.text }}</span>
      </InfoBanner>
    </template>
    <div v-if="outcome?.results.length" class="fill">
      <ResultView
        ref="view"
        :results="outcome.results"
        :same-schedule="outcome.sameSchedule"
        :storage="settings"
        :memory="selection.views.get(document.id)"
        :stale="stale || superseded"
        :cursor-line="stale ? null : cursorLine"
        @select="selection.steps.set(document.id, $event)"
        @show="selection.views.set(document.id, $event)"
        @open-source="emit('openSource', $event)"
        @open-scenario="emit('openScenario', $event)"
        @open-counterexample="openCounterexample"
      >
        <template #source-diff="{ base, other }">
          <BuildDiff :from="base" :to="other" :patch-files="outcome.task.patchFiles" />
        </template>
        <template #explore
          ><button class="link" @click="useCommands().find('run.explore').run()">
            Explore all schedules
          </button></template
        >
        <template #actions>
          <CommandButton
            id="view.maximise"
            :icon="layout.resultsMaximised ? Minimize2 : Maximize2"
          />
        </template>
      </ResultView>
    </div>
    <div v-else class="fill"><slot :busy="!!job" /></div>
  </section>
</template>

<style scoped>
.title {
  flex: none;
  padding: 5px var(--space-3);
  border-bottom: 1px solid var(--border);
  font-size: var(--text-md);
  font-weight: 600;
}

.cause {
  white-space: pre-line;
}
</style>
