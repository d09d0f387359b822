<script setup lang="ts">
import { Play } from "@lucide/vue";
import { computed } from "vue";
import PatchNotes from "./patch-notes.vue";
import CommandButton from "../commands/command-button.vue";
import type { SurveyDocument } from "../documents/document";
import { inputsOf } from "../inputs/current";
import InfoBanner from "../ui/info-banner.vue";
import OutdatedBanner from "./outdated-banner.vue";
import QueueNote from "./queue-note.vue";
import { outdatedBy } from "./start";
import { useSurveys } from "./surveys";
import TreeBanner from "../builds/tree-banner.vue";

const { document } = defineProps<{ document: SurveyDocument; action: string }>();

const surveys = useSurveys();
const running = computed(() => surveys.running.has(document.id));
const failure = computed(() => surveys.failureOf(document));
const ahead = computed(() => surveys.aheadOf(document.id));
const changes = computed(() => outdatedBy(document));
</script>

<template>
  <div class="toolbar">
    <CommandButton id="run.again" :text="action" :icon="Play" primary />
    <CommandButton id="run.stop" />
    <span class="toolbar-rule" />
    <slot name="options" />
  </div>
  <section class="pane fill" aria-label="Results" data-pane tabindex="-1" :aria-busy="running">
    <OutdatedBanner :changes="changes" action="Run again" />
    <InfoBanner v-if="failure" warning
      ><span class="failure">{{ failure }}</span></InfoBanner
    >
    <InfoBanner v-else-if="!running && !document.result && document.progress" warning>
      Stopped. This is what it had found by then.
    </InfoBanner>
    <QueueNote :ahead="ahead" />
    <PatchNotes :document="document" :builds="inputsOf(document).builds" />
    <TreeBanner v-if="document.result ?? document.progress" :builds="inputsOf(document).builds" />
    <slot name="note" />
    <slot name="body">
      <div
        v-if="document.result ?? document.progress"
        class="pane fill"
        :class="{ outdated: changes.length > 0 }"
      >
        <slot />
      </div>
      <p v-else-if="running" class="empty-state" role="status">
        {{ ahead ? "Queued" : "Compiling the builds…" }}
      </p>
      <div v-else class="empty-state"><slot name="intro" /></div
    ></slot>
  </section>
</template>

<style scoped>
.failure {
  white-space: pre-line;
}
</style>
