<script setup lang="ts">
import { Maximize2, Minimize2 } from "@lucide/vue";
import { computed, nextTick, onBeforeUnmount, onMounted, useTemplateRef, watch } from "vue";
import type { SourceRange } from "../../../engine/client";
import CommandButton from "../commands/command-button.vue";
import { useCommands } from "../commands/commands";
import type { LabDocument } from "../documents/document";
import { settings } from "../preferences/settings";
import BuildDiff from "../source/build-diff.vue";
import { stem } from "../ui/format";
import InfoBanner from "../ui/info-banner.vue";
import { ResultView, type SourceLocation } from "../views";
import { useLayout } from "../preferences/layout";
import { describeGaps } from "./describe-gap";
import JobProgress from "./job-progress.vue";
import { openResult } from "./open-result";
import { useOutcomes } from "./outcomes";
import { useSelection } from "./selection";
import { isStale, startTrial } from "./trials";

const { document } = defineProps<{
  document: LabDocument;
  cursorLine?: number | null;
  /** Whether a new run follows each edit, so that there is no need to offer one. */
  live?: boolean;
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
const stale = computed(() => isStale(document));
const superseded = computed(
  () => job.value !== undefined && job.value.trial !== outcome.value?.trial,
);

function openCounterexample({ build, text }: { build: string; text: string }): void {
  const { scenario, builds, patchFiles } = outcome.value!.trial;
  openResult(`${stem(scenario.name)}-counterexample`, text, {
    mode: "run",
    builds: [...new Set([build, ...builds])],
    patchFiles,
  });
}

watch(view, (shown) => {
  selection.runViewCommand = shown ? (id) => shown.run(id) : null;
  if (!shown) selection.steps.delete(document.id);
});
onBeforeUnmount(() => (selection.runViewCommand = null));

// Coming back to a tab finds its selection where it was.
const remembered = selection.steps.get(document.id);
onMounted(async () => {
  await nextTick();
  if (remembered) view.value?.selectStep(remembered.build, remembered.step);
});
</script>

<template>
  <section class="pane fill" aria-label="Results" data-pane tabindex="-1" :aria-busy="!!job">
    <JobProgress v-if="job && (job.trial.mode === 'explore' || !outcome)" :job="job" />
    <template v-if="outcome && !superseded">
      <InfoBanner v-if="stale && !live">
        These results are from before your last change.
        <template #actions>
          <button class="button" @click="startTrial(document, outcome.trial.mode, true)">
            {{ outcome.trial.mode === "run" ? "Run" : "Explore" }} again
          </button>
        </template>
      </InfoBanner>
      <InfoBanner v-else-if="outcome.recorded" :warning="outcome.recorded.length > 0">
        A recorded trace. {{ outcome.recorded.join(" ") }}
        <template #actions>
          <button class="button" @click="startTrial(document, outcome.trial.mode)">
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
        :stale="stale || superseded"
        :cursor-line="stale ? null : cursorLine"
        @select="selection.steps.set(document.id, $event)"
        @open-source="emit('openSource', $event)"
        @open-scenario="emit('openScenario', $event)"
        @open-counterexample="openCounterexample"
      >
        <template #source-diff="{ base, other }">
          <BuildDiff :from="base" :to="other" :patch-files="outcome.trial.patchFiles" />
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
.cause {
  white-space: pre-line;
}
</style>
