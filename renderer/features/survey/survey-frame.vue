<script setup lang="ts">
import { Play } from "@lucide/vue";
import { computed } from "vue";
import CommandButton from "../../base/commands/command-button.vue";
import InfoBanner from "../../base/ui/info-banner.vue";
import { useSurveys, type SurveyDocument } from "./surveys";

const { document } = defineProps<{ document: SurveyDocument; action: string }>();

const surveys = useSurveys();
const running = computed(() => surveys.running.has(document.id));
const failure = computed(() => surveys.failures.get(document.id));
</script>

<template>
  <div class="toolbar">
    <button class="button primary" :disabled="running" @click="surveys.start(document)">
      <Play /> {{ action }}
    </button>
    <CommandButton id="run.stop" />
    <span class="toolbar-rule" />
    <slot name="options" />
  </div>
  <section class="pane fill" aria-label="Results" data-pane tabindex="-1" :aria-busy="running">
    <InfoBanner v-if="failure" warning>{{ failure }}</InfoBanner>
    <InfoBanner v-else-if="!running && !document.result && document.progress" warning>
      Stopped. This is what it had found by then.
    </InfoBanner>
    <slot name="note" />
    <div v-if="document.result ?? document.progress" class="fill"><slot /></div>
    <p v-else-if="running" class="empty-state" role="status">Starting…</p>
    <div v-else class="empty-state"><slot name="intro" /></div>
  </section>
</template>
