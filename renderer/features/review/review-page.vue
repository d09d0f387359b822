<script setup lang="ts">
import { Settings2 } from "@lucide/vue";
import { computed, shallowRef, watch } from "vue";
import type { ReviewedLine } from "../../../engine/client";
import CommandButton from "../../base/commands/command-button.vue";
import type { ReviewDocument } from "../../base/documents/document";
import { inputsOf, keptInputs } from "../../base/inputs/current";
import type { Mode } from "../../base/inputs/task";
import { openResult } from "../../base/results/open-result";
import { outdatedBy } from "../../base/results/start";
import SurveyFrame from "../../base/results/survey-frame.vue";
import { useSurveys } from "../../base/results/surveys";
import BuildName from "../../base/ui/build-name.vue";
import { plain } from "../../base/ui/format";
import SplitPanes from "../../base/ui/split-panes.vue";
import { chooseBase } from "./choices";
import { canReview } from "./review";
import ReviewDiff from "./review-diff.vue";
import ReviewReport from "./review-report.vue";
import ReviewSetup from "./review-setup.vue";

const { document } = defineProps<{ document: ReviewDocument }>();

const surveys = useSurveys();
const inputs = computed(() => inputsOf(document));
const review = computed(() => document.result ?? document.progress);
const running = computed(() => surveys.running.has(document.id));
const outdated = computed(() => outdatedBy(document).length > 0);
const shownLines = shallowRef<ReviewedLine[]>([]);
const showsSetup = shallowRef(false);
watch(running, (started) => started && (showsSetup.value = false));

function open(name: string, text: string, mode: Mode): void {
  const { builds, patchFiles } = plain(keptInputs(document));
  openResult(name, text, { mode, builds, patchFiles }, { unsaved: false });
}
</script>

<template>
  <SurveyFrame :document="document" action="Review">
    <template #options>
      <div class="fill builds">
        <template v-if="inputs.builds[0] !== inputs.builds[1]">
          <BuildName class="mono" :build="inputs.builds[1]" :title="inputs.builds[1]" />
          <span class="muted">against</span>
          <button class="link mono" title="Choose the base" @click="chooseBase(document)">
            {{ document.base }}
          </button>
        </template>
      </div>
      <button
        v-if="review"
        class="button quiet"
        :aria-pressed="showsSetup"
        @click="showsSetup = !showsSetup"
      >
        <Settings2 /> What to review
      </button>
      <CommandButton id="file.export" text="Export" quiet />
    </template>
    <template #body>
      <SplitPanes
        class="fill"
        name="review"
        label="Resize the findings"
        direction="horizontal"
        :size="47"
        :only="canReview(document) ? null : 'first'"
      >
        <template #first>
          <ReviewReport
            v-if="review && !showsSetup"
            :class="{ outdated }"
            :review="review"
            :progress="running ? document.progress : null"
            @open="open"
            @lines="shownLines = $event"
          />
          <p v-else-if="running && !showsSetup" class="empty-state" role="status">
            {{ surveys.aheadOf(document.id) ? "Queued" : "Compiling both builds…" }}
          </p>
          <div v-else class="fill scroll"><ReviewSetup :document="document" /></div>
        </template>
        <template #second>
          <ReviewDiff
            v-if="canReview(document)"
            :inputs="inputs"
            :review="outdated ? null : review"
            :shown="shownLines"
          />
        </template>
      </SplitPanes>
    </template>
  </SurveyFrame>
</template>

<style scoped>
.builds {
  display: flex;
  align-items: center;
  gap: var(--space-2);
  font-size: var(--text-sm);
  white-space: nowrap;
}

.scroll {
  overflow-y: auto;
}
</style>
