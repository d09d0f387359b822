<script setup lang="ts">
import { ChevronDown, FlaskConical } from "@lucide/vue";
import { TabsContent, TabsList, TabsRoot, TabsTrigger } from "reka-ui";
import { computed, ref, watch } from "vue";
import { formatDiagnostic } from "../../../engine/client";
import CommandButton from "../../base/commands/command-button.vue";
import { isPlainSource, type PatchDocument } from "../../base/documents/document";
import { useDocuments } from "../../base/documents/documents";
import TextViewer from "../../base/editor/text-viewer.vue";
import { MODEL_LANGUAGE } from "../../base/editor/grammars";
import { openLibraryScenario } from "../../base/library/open-entry";
import BuildChips from "../../base/builds/build-chips.vue";
import { useOutcomes } from "../../base/results/outcomes";
import ResultPane from "../../base/results/result-pane.vue";
import RunButtons from "../../base/results/run-buttons.vue";
import { useSelection } from "../../base/results/selection";
import { MAX_BUILDS } from "../../base/inputs/task";
import { outdatedBy } from "../../base/results/start";
import InfoBanner from "../../base/ui/info-banner.vue";
import SplitPanes from "../../base/ui/split-panes.vue";
import type { SourceLocation } from "../../base/views";
import { useLayout } from "../../base/preferences/layout";
import ModelEditor from "./model-editor.vue";
import { editBuild, useWantedPlace } from "../../base/builds/open-patch";
import PatchDetails from "./patch-details.vue";
import PatchIntro from "./patch-intro.vue";
import PatchText from "./patch-text.vue";
import {
  chooseScenario,
  patchedBuild,
  rivalBuilds,
  scenarioOf,
} from "../../base/inputs/patch-inputs";
import { usePatches } from "../../base/builds/patches";
import { usePatchCheck } from "./use-patch-check";

const { document } = defineProps<{ document: PatchDocument }>();

const patches = usePatches();
const layout = useLayout();
const selection = useSelection();
const outcomes = useOutcomes();
const failure = usePatchCheck(document);

const base = computed(() => patches.bases.get(document.id));
const scenario = computed(() => scenarioOf(document));
const selected = computed(() => {
  const step = selection.steps.get(document.id);
  return step?.build === patchedBuild(document) && outdatedBy(document).length === 0
    ? step.frame
    : null;
});

const side = ref("results");
watch(
  () => outcomes.jobs.get(document.id),
  (job) => {
    if (job && (job.task.mode === "explore" || !outcomes.outcomes.has(document.id)))
      side.value = "results";
  },
);

function openSource({ build, ...place }: SourceLocation): void {
  layout.resultsMaximised = false;
  if (build === patchedBuild(document)) useWantedPlace().place = place;
  else editBuild(build, place);
}

function openScenario(): void {
  if (!useDocuments().show(({ id }) => id === document.scenario))
    openLibraryScenario(document.scenario!);
}
</script>

<template>
  <PatchText v-if="failure && document.base === null" :document="document" :diagnostics="failure" />
  <template v-else-if="document.base !== null">
    <div class="toolbar">
      <RunButtons :races="scenario?.races ?? true" />
      <button
        class="button quiet scenario"
        title="The scenario to try the patch on"
        @click="chooseScenario(document)"
      >
        <FlaskConical class="muted" />
        <span class="truncate">{{ scenario?.label ?? "Choose a scenario" }}</span>
        <ChevronDown class="muted" />
      </button>
      <span class="toolbar-rule" />
      <BuildChips
        class="fill"
        :builds="isPlainSource(document) ? [] : rivalBuilds(document)"
        :least="0"
        :most="isPlainSource(document) ? 0 : MAX_BUILDS - 1"
        @change="document.builds = $event"
      >
        <PatchDetails />
      </BuildChips>
      <CommandButton id="run.review" text="Review" quiet />
      <CommandButton id="run.matrix" />
      <CommandButton id="run.hunt" />
      <CommandButton id="file.save" />
      <CommandButton id="file.export" />
    </div>
    <InfoBanner v-if="failure" warning>{{ failure.map(formatDiagnostic).join("\n") }}</InfoBanner>
    <SplitPanes
      v-if="base"
      class="fill"
      name="patch"
      label="Resize the editor"
      direction="horizontal"
      :size="44"
      :only="layout.resultsMaximised ? 'second' : null"
    >
      <template #first
        ><ModelEditor :document="document" :base="base" :selected="selected"
      /></template>
      <template #second>
        <TabsRoot v-model="side" class="pane fill">
          <TabsList
            v-show="!layout.resultsMaximised"
            class="tab-list"
            aria-label="Beside the source"
          >
            <TabsTrigger class="tab" value="results">Results</TabsTrigger>
            <TabsTrigger class="tab" value="file">Patch file</TabsTrigger>
          </TabsList>

          <TabsContent class="side" value="results">
            <ResultPane
              v-slot="{ busy }"
              :document="document"
              @open-source="openSource"
              @open-scenario="openScenario"
            >
              <PatchIntro v-if="!busy" :document="document" />
            </ResultPane>
          </TabsContent>
          <TabsContent class="side" value="file">
            <InfoBanner
              v-if="patches.checkOf(document)?.diagnostics.length && !patches.isCurrent(document)"
              warning
            >
              Your last edit is not in here, since the source does not parse.
            </InfoBanner>
            <p v-if="isPlainSource(document)" class="empty-state">
              The patch file will hold only the declarations that you change.
            </p>
            <TextViewer
              v-else
              :text="document.text"
              :language="MODEL_LANGUAGE"
              label="Patch file text"
            />
          </TabsContent>
        </TabsRoot>
      </template>
    </SplitPanes>
    <p v-else-if="!failure" class="empty-state" role="status">Reading the source…</p>
  </template>
  <p v-else class="empty-state" role="status">Reading the source…</p>
</template>

<style scoped>
.scenario {
  flex: 0 1 auto;
  max-width: 220px;
  padding: 0 6px;
}

.side[data-state="active"] {
  display: flex;
  flex: 1;
  flex-direction: column;
  min-height: 0;
}
</style>
