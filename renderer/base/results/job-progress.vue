<script setup lang="ts">
import { LoaderCircle } from "@lucide/vue";
import { computed } from "vue";
import { defaultLimits } from "../../../engine/client";
import InfoBanner from "../ui/info-banner.vue";
import { usePreferences } from "../preferences/preferences";
import { describeFound, describeProgress } from "./describe-gap";
import { useOutcomes, type Job } from "./outcomes";
import QueueNote from "./queue-note.vue";

const PHASES = {
  compiling: "Compiling",
  searching: "Searching",
  shortening: "Shortening on",
  tracing: "Tracing",
};

const LONG_SECONDS = 10;

const { job } = defineProps<{ job: Job }>();

const phase = computed(() => {
  if (job.task.mode === "run") return "Running";
  if (job.queued) return "Queued:";
  return job.progress ? PHASES[job.progress.phase] : "Starting";
});
const { jobs } = useOutcomes();
const ahead = computed(
  () => [...jobs].find(([, { task, queued }]) => task.mode === "explore" && !queued)?.[0],
);
const preferences = usePreferences();
const isLong = computed(() => (job.progress?.seconds ?? 0) > LONG_SECONDS);
</script>

<template>
  <div class="progress" data-testid="progress">
    <LoaderCircle class="spinning" />
    <span class="truncate" role="status">
      {{ phase }} <code>{{ job.build }}</code>
    </span>
    <span v-if="job.task.builds.length > 1" class="muted">
      {{ job.answered + 1 }} of {{ job.task.builds.length }}
    </span>
    <span v-if="job.progress?.found" class="truncate found">{{
      describeFound(job.progress.found)
    }}</span>
    <span v-if="job.progress?.states" class="muted figures">{{
      describeProgress(job.progress)
    }}</span>
  </div>
  <QueueNote v-if="job.queued && job.task.mode === 'explore'" :ahead="ahead" />
  <InfoBanner v-else-if="isLong && job.progress?.found"
    >A schedule fails. Stop shows it as it was found, without waiting for a simpler one.</InfoBanner
  >
  <InfoBanner v-else-if="isLong">
    This is a large race, with no violation so far. After
    {{ preferences.searchSeconds ?? defaultLimits.maxSeconds }} s the search ends and says what it
    covered. Each statement multiplies the schedules, so move those that need not race out of the
    lanes.
  </InfoBanner>
</template>

<style scoped>
.progress {
  display: flex;
  flex: none;
  align-items: center;
  gap: var(--space-2);
  height: 32px;
  padding: 0 var(--space-3);
  border-bottom: 1px solid var(--border);
  background: var(--accent-soft);
  font-size: var(--text-sm);
  white-space: nowrap;
}

.lucide {
  color: var(--accent);
}

.found {
  color: var(--violated);
}

.figures {
  margin-left: auto;
  font-variant-numeric: tabular-nums;
}
</style>
