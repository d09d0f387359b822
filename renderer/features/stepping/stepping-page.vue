<script setup lang="ts">
import { FastForward, FlaskConical, Redo2, RotateCcw, Undo2, Zap } from "@lucide/vue";
import { useEventListener } from "@vueuse/core";
import { computed, shallowRef, watch } from "vue";
import { isPressed, shortcutText } from "../../base/commands/shortcuts";
import type { SteppingDocument } from "../../base/documents/document";
import BuildChips from "../../base/builds/build-chips.vue";
import { openResult } from "../../base/results/open-result";
import { settings } from "../../base/preferences/settings";
import SourcePane from "../../base/results/source-pane.vue";
import { stem } from "../../base/ui/format";
import InfoBanner from "../../base/ui/info-banner.vue";
import SplitPanes from "../../base/ui/split-panes.vue";
import { ResultView, type SourceLocation, type ViewSelection } from "../../base/views";
import { usePreferences } from "../../base/preferences/preferences";
import ProcessList from "./process-list.vue";
import { useStepper } from "./use-stepper";
import PatchNotes from "../../base/results/patch-notes.vue";
import OutdatedBanner from "../../base/results/outdated-banner.vue";
import { outdatedBy } from "../../base/results/start";
import { useNotices } from "../../base/ui/notices";
import { stepAgain } from "./open-stepping";

const { document } = defineProps<{ document: SteppingDocument }>();

const preferences = usePreferences();
const stepper = useStepper(document);
const { position, failure, busy, canUndo, canRedo } = stepper;
const results = computed(() => (position.value ? [position.value.result] : []));
const current = shallowRef<number | null>(null);

/** Faults that belong to no running process: a crash can come between any two steps. */
const crashes = computed(() =>
  (position.value?.processes ?? []).flatMap(({ process, options }) =>
    options.every(({ kind }) => kind === "fault")
      ? options.map((option) => ({ process, option }))
      : [],
  ),
);

const source = shallowRef<SourceLocation | null>(null);
watch(
  () => position.value?.processes[current.value ?? -1]?.stack.at(-1),
  (frame) => frame && (source.value = { build: document.build, ...frame }),
  { flush: "post" },
);

function follow(selection: ViewSelection | null): void {
  if (selection?.frame) source.value = { build: selection.build, ...selection.frame };
}

const changes = computed(() => outdatedBy(document));

function changeBuild([build]: string[]): void {
  if (build !== document.build)
    void useNotices().attempt("Could not start again", () => stepAgain(document, build));
}

function keep(): void {
  openResult(`${stem(document.name)}-by-hand`, position.value!.scenario, {
    mode: "run",
    builds: [...new Set([document.build, ...(document.builds ?? [])])],
    patchFiles: document.embeddedPatches,
  });
}

useEventListener("keydown", (event) => {
  if (event.target instanceof HTMLInputElement) return;
  if (isPressed("CmdOrCtrl+Z", event)) stepper.undo();
  if (isPressed("CmdOrCtrl+Shift+Z", event)) stepper.redo();
});
</script>

<template>
  <div class="toolbar">
    <button
      class="button"
      :title="shortcutText('CmdOrCtrl+Z')"
      :disabled="!canUndo"
      @click="stepper.undo"
    >
      <Undo2 /> Undo
    </button>
    <button
      class="icon-button"
      aria-label="Redo"
      :title="`Redo (${shortcutText('CmdOrCtrl+Shift+Z')})`"
      :disabled="!canRedo"
      @click="stepper.redo"
    >
      <Redo2 />
    </button>
    <button
      class="icon-button"
      aria-label="Start again"
      title="Start again"
      :disabled="!canUndo"
      @click="stepper.restart()"
    >
      <RotateCcw />
    </button>
    <button
      class="button"
      title="Let the rest of the race run by itself"
      :disabled="position?.finished !== false"
      @click="stepper.finishRace"
    >
      <FastForward /> Finish the race
    </button>
    <span class="toolbar-rule" />
    <BuildChips
      class="fill"
      :builds="[document.build]"
      :least="1"
      :most="1"
      @change="changeBuild"
    />
    <button
      class="button"
      :class="{ primary: position?.finished }"
      :disabled="!position || busy"
      @click="keep"
    >
      <FlaskConical /> Keep as a scenario
    </button>
  </div>
  <OutdatedBanner :changes="changes" action="Step again" />
  <PatchNotes :document="document" :builds="[document.build]" />
  <InfoBanner v-if="failure" warning>{{ failure }}</InfoBanner>
  <SplitPanes
    v-if="position"
    class="fill"
    name="stepping"
    label="Resize the processes"
    direction="horizontal"
    :size="38"
  >
    <template #first>
      <SplitPanes
        name="stepping-source"
        label="Resize the source"
        direction="vertical"
        :size="64"
        :only="preferences.sourcePane && source ? null : 'first'"
      >
        <template #first>
          <section class="pane fill" aria-label="Stepping" data-pane :aria-busy="busy">
            <div v-if="position.finished" class="empty-state" role="status">
              <h2>The scenario has ended</h2>
              <p>
                Undo to try another order, or keep this one as a scenario to run on other builds and
                to export.
              </p>
            </div>
            <ProcessList v-else v-model="current" :position="position" :stepper="stepper" />
            <div v-if="crashes.length" class="faults">
              <button
                v-for="{ process, option } in crashes"
                :key="process"
                class="button"
                @click="stepper.take(process, option)"
              >
                <Zap /> {{ option.label }}
              </button>
            </div>
          </section>
        </template>
        <template #second>
          <SourcePane
            v-if="preferences.sourcePane && source"
            :location="source"
            :patch-files="document.embeddedPatches"
          />
        </template>
      </SplitPanes>
    </template>
    <template #second>
      <section class="pane fill" aria-label="Results" data-pane tabindex="-1" :aria-busy="busy">
        <ResultView
          :results="results"
          :storage="settings"
          :stale="changes.length > 0"
          :follow-end="!position.finished"
          @select="follow"
          @open-source="source = $event"
        />
      </section>
    </template>
  </SplitPanes>
  <p v-else-if="!failure" class="empty-state" role="status">Running up to the race…</p>
</template>

<style scoped>
.faults {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: var(--space-1) var(--space-2);
  padding: var(--space-1) var(--space-3);
  border-top: 1px solid var(--border);
}
</style>
