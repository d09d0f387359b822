<script setup lang="ts">
import { LoaderCircle } from "@lucide/vue";
import { computed } from "vue";
import { defaultLimits } from "../../../engine/client";
import InfoBanner from "../ui/info-banner.vue";
import { usePreferences } from "../preferences/preferences";
import { describeFound, describeProgress } from "./describe-gap";
import type { Job } from "./outcomes";

const PHASES = {
  compiling: "Compiling",
  searching: "Searching",
  shortening: "Shortening on",
  tracing: "Tracing",
};

const LONG_SECONDS = 10;

const { job } = defineProps<{ job: Job }>();

const phase = computed(() => {
  if (job.trial.mode === "run") return "Running";
  return job.progress ? PHASES[job.progress.phase] : "Starting";
});
const preferences = usePreferences();
const isLong = computed(() => (job.progress?.seconds ?? 0) > LONG_SECONDS);
</script>

<template>
  <div class="progress" data-testid="progress">
    <LoaderCircle class="spinning" />
    <span class="truncate" role="status">
      {{ phase }} <code>{{ job.build }}</code>
    </span>
    <span v-if="job.trial.builds.length > 1" class="muted">
      {{ job.answered + 1 }} of {{ job.trial.builds.length }}
    </span>
    <span v-if="job.progress?.found" class="truncate found">{{
      describeFound(job.progress.found)
    }}</span>
    <span v-if="job.progress?.states" class="muted figures">{{
      describeProgress(job.progress)
    }}</span>
  </div>
  <InfoBanner v-if="isLong && job.progress?.found"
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
