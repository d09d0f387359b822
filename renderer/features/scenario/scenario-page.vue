<script setup lang="ts">
import { computed, ref, useTemplateRef, watch } from "vue";
import { isCPatchName, isTreeName, type SourceRange } from "../../../engine/client";
import CommandButton from "../../base/commands/command-button.vue";
import type { ScenarioDocument } from "../../base/documents/document";
import BuildChips from "../../base/builds/build-chips.vue";
import { useOutcomes } from "../../base/results/outcomes";
import ResultPane from "../../base/results/result-pane.vue";
import RunButtons from "../../base/results/run-buttons.vue";
import { useSelection } from "../../base/results/selection";
import { MAX_BUILDS } from "../../base/inputs/task";
import SourcePane from "../../base/results/source-pane.vue";
import SplitPanes from "../../base/ui/split-panes.vue";
import type { SourceLocation } from "../../base/views";
import { useLayout } from "../../base/preferences/layout";
import { usePreferences } from "../../base/preferences/preferences";
import { useDiagnoses } from "../../base/inputs/diagnoses";
import ScenarioEditor from "./scenario-editor.vue";
import ScenarioIntro from "./scenario-intro.vue";
import { useLiveCheck } from "./use-live-check";
import { rangeOfStep } from "./step-results";
import { outdatedBy } from "../../base/results/start";
import InfoBanner from "../../base/ui/info-banner.vue";
import { listed } from "../../../engine/view";

const { document } = defineProps<{ document: ScenarioDocument }>();

const diagnoses = useDiagnoses();
const outcomes = useOutcomes();
const selection = useSelection();
const layout = useLayout();
const preferences = usePreferences();
const editor = useTemplateRef("editor");
const { live } = useLiveCheck(document);

const checked = computed(() => diagnoses.checked.get(document.id));
const outcome = computed(() => outcomes.outcomes.get(document.id));
const step = computed(() => selection.steps.get(document.id) ?? null);
/** Results belong beside the steps only while they are current. */
const run = computed(() =>
  outdatedBy(document).length > 0 ? null : (step.value?.run ?? outcome.value?.results[0] ?? null),
);
const selected = computed(
  () => run.value && step.value && rangeOfStep(run.value.trace, step.value.step),
);

/** A reviewer follows the C more than the script, which the lab has usually written. */
const isFromC =
  diagnoses.buildsOf(document).some(isTreeName) ||
  document.embeddedPatches.some(({ name }) => isCPatchName(name));

const cursorLine = ref<number | null>(null);
const source = ref<SourceLocation | null>(null);
watch(
  step,
  (now) => {
    if (now?.frame) source.value = { build: now.build, ...now.frame };
  },
  { immediate: true },
);

function openSource(location: SourceLocation): void {
  source.value = location;
  preferences.sourcePane = true;
  layout.resultsMaximised = false;
}

function openScenario(range: SourceRange): void {
  layout.resultsMaximised = false;
  requestAnimationFrame(() => editor.value?.reveal({ ...range, file: document.name }));
}
</script>

<template>
  <div class="toolbar">
    <RunButtons :races="checked?.summary?.races ?? false" />
    <span class="toolbar-rule" />
    <BuildChips
      class="fill"
      :builds="diagnoses.buildsOf(document)"
      :least="1"
      :most="MAX_BUILDS"
      @change="diagnoses.setBuilds(document, $event)"
    />
    <CommandButton id="file.newPatch" text="Patch" quiet />
    <CommandButton id="run.matrix" text="Releases" quiet />
    <CommandButton id="run.replay" text="Replay" quiet />
    <CommandButton id="file.export" text="Export" quiet />
  </div>
  <InfoBanner v-if="document.builds && checked?.summary">
    These builds {{ document.tracePath === null ? "were chosen for this tab" : "are the trace's" }}.
    The text compares {{ listed(checked.summary.compare) }}.
    <template #actions>
      <button class="button" @click="diagnoses.setBuilds(document, document.builds)">
        Write them into the text
      </button>
      <button class="button" @click="document.builds = null">Use the text's</button>
    </template>
  </InfoBanner>
  <SplitPanes
    class="fill"
    name="scenario"
    label="Resize the editor"
    direction="horizontal"
    :size="38"
    :only="layout.resultsMaximised ? 'second' : null"
  >
    <template #first>
      <SplitPanes
        :name="isFromC ? 'c-source' : 'source'"
        label="Resize the source"
        direction="vertical"
        :size="isFromC ? 45 : 68"
        :only="preferences.sourcePane && source && outcome ? null : 'first'"
      >
        <template #first>
          <ScenarioEditor
            ref="editor"
            :document="document"
            :result="run"
            :selected="selected"
            :follows="step?.opening === false"
            :awaiting-result="live"
            @cursor="cursorLine = $event"
          />
        </template>
        <template #second>
          <SourcePane
            v-if="preferences.sourcePane && source && outcome"
            :location="source"
            :patch-files="outcome.task.patchFiles"
            :model-hash="
              outcome.results.find(({ build }) => build === source?.build)?.buildInfo.modelHash
            "
          />
        </template>
      </SplitPanes>
    </template>
    <template #second>
      <ResultPane
        v-slot="{ busy }"
        :document="document"
        :cursor-line="cursorLine"
        :live="live"
        :title="checked?.summary?.title"
        @open-source="openSource"
        @open-scenario="openScenario"
      >
        <ScenarioIntro :checked="checked" :busy="busy" />
      </ResultPane>
    </template>
  </SplitPanes>
</template>
